"""The worker process: reads pickled calls from stdin and answers them on stdout, one at a time."""

import gc
import os
import pickle
import signal
import struct
import sys
import threading
import time
from contextlib import suppress
from importlib import import_module

HEADER = struct.Struct("<Q")


def kill_group(pid: int) -> None:
    """End a worker and whatever it started, such as Tesseract."""
    with suppress(OSError):
        if sys.platform == "win32":
            os.kill(pid, signal.SIGTERM)
        else:
            os.killpg(pid, signal.SIGKILL)


def serve(parent: int, preload: list[str]) -> None:
    requests, answers = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # libraries print
    threading.Thread(target=_die_with, args=(parent,), daemon=True).start()
    gc.set_threshold(20_000, 20, 20)  # loading libraries would otherwise set off a collection every moment
    for module in preload:
        import_module(module)
    gc.freeze()
    while header := requests.read(HEADER.size):
        answer = _answer(requests.read(HEADER.unpack(header)[0]))
        answers.write(HEADER.pack(len(answer)) + answer)
        answers.flush()


def _answer(request: bytes) -> bytes:
    try:
        function, args, seconds = pickle.loads(request)
        if sys.platform != "win32":
            signal.alarm(int(seconds) + 5)  # for when the parent is gone and C code never lets our thread run
        return pickle.dumps((True, function(*args)), pickle.HIGHEST_PROTOCOL)
    except Exception as error:
        return _failure(error)
    finally:
        if sys.platform != "win32":
            signal.alarm(0)


def _failure(error: Exception) -> bytes:
    try:
        answer = pickle.dumps((False, error))
        pickle.loads(answer)
    except Exception:  # some libraries' exceptions do not survive pickling
        return pickle.dumps((False, RuntimeError(f"{type(error).__name__}: {error}")))
    return answer


def _die_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    kill_group(os.getpid())


if __name__ == "__main__":
    with suppress(BrokenPipeError):
        serve(int(sys.argv[1]), sys.argv[2:])
    os._exit(0)
