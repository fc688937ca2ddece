import os
import time

import pytest

from crawler.engine.pool import Pool, WorkerLost


@pytest.mark.parametrize(("function", "argument", "seconds"), [(os._exit, 1, 60), (time.sleep, 600, 0.2)])
async def test_a_crash_or_hang_costs_only_its_own_job(function, argument, seconds):
    async with Pool(1) as pool:
        with pytest.raises(WorkerLost):
            await pool.run(function, argument, seconds=seconds)
        assert await pool.run(len, b"x" * 3_000_000) == 3_000_000
        with pytest.raises(ValueError, match="invalid literal"):
            await pool.run(int, "x")
