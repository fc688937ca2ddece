"""Time exports of a large archive, such as `archive.py` fills: `python exports.py FOLDER [FORMAT...]`."""

import os
import re
import subprocess
import sys
import tempfile
import time


def measure(data, format):
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, "-m", "crawler", "export", "--data", data, "--out", f"{scratch}/out.{format}"]
        start = time.perf_counter()
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            said = process.stderr.read()
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    assert status == 0, said
    count = int(re.search(r"Wrote ([\d,]+)", said)[1].replace(",", ""))
    rates = f"{count / seconds:8,.0f} a second {count / (usage.ru_utime + usage.ru_stime):8,.0f} a CPU second"
    print(f"{format:8} {count:,} records {rates} {usage.ru_maxrss / 1024:5.0f} MB", flush=True)


if __name__ == "__main__":
    for name in sys.argv[2:] or ["jsonl", "csv", "parquet", "xlsx"]:
        measure(sys.argv[1], name)
