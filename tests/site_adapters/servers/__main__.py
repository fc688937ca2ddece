"""Keep a seeded server running until it is interrupted: python -m tests.site_adapters.servers NAME [PORT]"""

import argparse
import signal
from contextlib import suppress

from tests.site_adapters.servers import NAMES, running

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("name", choices=NAMES)
parser.add_argument("port", type=int, nargs="?")
arguments = parser.parse_args()
signal.signal(signal.SIGTERM, signal.default_int_handler)
with suppress(KeyboardInterrupt), running(arguments.name, arguments.port) as server:
    print(f"{server.url} is served from {server.folder}", flush=True)
    while True:
        signal.pause()
