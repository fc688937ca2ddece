"""Wires everything else together: the run loop, lanes, workers, schedules and alerts."""
