#!/usr/bin/env python3
"""One Tickgate under the load of compare.py from the moment that it is ready, window by window.

Run from the project's root, on Linux. Windows of a second show a cold start, and windows of a minute
a long run. load/main.c explains the columns. --heap adds the bytes allocated per player and tick,
the collections and their mean pause, and the old generation; it needs windows of many seconds.
"""

from __future__ import annotations

import argparse
import tempfile
from contextlib import closing, nullcontext
from pathlib import Path

import servers
from heap import HeapWatch

SEATS = 8
COLUMNS = ("us", "hz", "p99", "age99", "echoed", "errors", "rss_mb", "steal")


def follow(server: servers.Server, heap: HeapWatch | None, args: argparse.Namespace) -> None:
    for number, window in enumerate(server.load(args.skip, args.window, args.windows), 1):
        row = {column: window[column] for column in COLUMNS}
        if heap:
            row |= heap.take(row["hz"] * args.window * args.rooms * SEATS)
        if number == 1:
            print(f"{'second':>7}" + "".join(f"{column:>9}" for column in row))
        second = args.skip + number * args.window
        print(f"{second:7}" + "".join(f"{value:9.2f}" for value in row.values()), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server", nargs="?", choices=servers.TICKGATES, default="tickgate-tcp")
    parser.add_argument("--rooms", type=int, default=100)
    parser.add_argument("--window", type=int, default=1, help="seconds")
    parser.add_argument("--windows", type=int, default=30)
    parser.add_argument("--skip", type=int, default=0, help="seconds of load before the first window")
    parser.add_argument("--heap", action="store_true")
    parser.add_argument("--nap", type=int, default=0,
                        help="microseconds that the idle load sleeps, on a host that grants under two cores")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        servers.build(Path(folder), [args.server], NAP_US=args.nap)
        with servers.running(Path(folder), args.server, args.rooms) as server:
            print(f"Ready {server.ready_seconds:.1f} s after its start")
            with closing(HeapWatch(server.pid)) if args.heap else nullcontext() as heap:
                follow(server, heap, args)


if __name__ == "__main__":
    main()
