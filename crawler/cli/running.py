"""Running a coroutine for a command: signals, progress and the closing summary."""

import asyncio
import gc
import os
import shlex
import signal
import sys
import threading
import time
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from typing import Any, NoReturn, TypeVar

import typer

from crawler.cli.summaries import describe_run
from crawler.cli.terminal import one_line, say
from crawler.engine.loop import Progress
from crawler.engine.run import Watch
from crawler.errors import ExitCode
from crawler.settings import Settings

T = TypeVar("T")

_GRACE_SECONDS = 4
_LINE_SECONDS = 10


def run_async(work: Coroutine[Any, Any, T]) -> T:
    """Ctrl-C and SIGTERM cancel the work and raise KeyboardInterrupt; if it will not end, the process does."""

    async def main() -> T:
        task, loop = asyncio.current_task(), asyncio.get_running_loop()
        assert task

        def stop(*_: object) -> None:
            if not task.cancelling():
                loop.call_soon_threadsafe(task.cancel)
                last_resort = threading.Timer(_GRACE_SECONDS, os._exit, [ExitCode.INTERRUPTED])
                last_resort.daemon = True
                last_resort.start()

        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, stop)
        return await work

    gc.freeze()  # the libraries' objects need not be walked at every collection
    gc.set_threshold(20_000, 20, 20)
    try:
        if sys.platform == "win32":
            return asyncio.run(main())
        import uvloop

        return uvloop.run(main())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None


def run_crawl(settings: Settings, crawl: Callable[[Watch], Coroutine[Any, Any, None]]) -> NoReturn:
    """Show progress while `crawl` runs, then each site's summary, and exit with the worst of their codes."""
    watch = Watch()

    async def watched() -> None:
        with _display() as (draw, seconds):
            ticker = asyncio.create_task(_tick(watch.progress, draw, seconds))
            try:
                await crawl(watch)
            finally:
                ticker.cancel()

    try:
        run_async(watched())
    except KeyboardInterrupt:
        _close(watch, settings)
        raise
    _close(watch, settings)
    codes = {summary.exit_code for summary in watch.summaries}
    raise typer.Exit(
        next(code for code in (ExitCode.USAGE, ExitCode.FAILED, ExitCode.UNFINISHED, 0) if code in {*codes, 0})
    )


def _close(watch: Watch, settings: Settings) -> None:
    for summary in watch.summaries:
        say(describe_run(summary))
    if any(summary.lanes for summary in watch.summaries):
        data = (
            ""
            if settings.data == Settings.model_fields["data"].default
            else f" --data {shlex.quote(str(settings.data))}"
        )
        commands = (f"export{data} --format jsonl", f"search{data} WORDS", f"serve{data}", f"status{data}")
        say("Next: " + "\n      ".join(f"crawl {command}" for command in (*commands, f"why{data} URL")))


async def _tick(sites: list[Progress], draw: Callable[[str], None], seconds: float) -> None:
    start = time.monotonic()
    while True:
        await asyncio.sleep(seconds)
        if lines := [_line(progress, time.monotonic() - start) for progress in sites if progress.is_running]:
            draw("\n".join(lines))


def _line(progress: Progress, seconds: float) -> str:
    done = progress.done
    if "sites" in done:
        return f"{progress.site}: {done['sites']:,} sites ({done['sites'] / seconds:.0f}/s), {progress.waiting:,} to go"
    parts = [f"{done['articles']:,} articles ({done['articles'] / seconds:.1f}/s)", f"{done['pictures']:,} pictures"]
    parts += [f"{done['pdfs']:,} PDFs", f"{max(progress.waiting, 0):,} pages to go"]
    parts += [
        f"{count:,} {what}" for count, what in ((progress.scans, "scans to read"), (done["failed"], "failed")) if count
    ]
    return one_line(f"{progress.site}: {', '.join(parts)}")


@contextmanager
def _display() -> Iterator[tuple[Callable[[str], None], float]]:
    """A way to draw progress, and the seconds between drawings."""
    if not sys.stderr.isatty() or os.environ.get("CI") or os.environ.get("TERM") == "dumb":
        yield say, _LINE_SECONDS
        return
    from rich.console import Console
    from rich.live import Live
    from rich.spinner import Spinner
    from rich.text import Text

    spinner = Spinner("dots", "Starting")
    with Live(spinner, console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False) as live:

        def draw(text: str) -> None:
            spinner.update(text=Text(text))
            live.refresh()

        yield draw, 0.2
