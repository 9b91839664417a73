#!/usr/bin/env python3
"""Server CPU per player and tick, side by side. Run from the project's root, on Linux.

The workload: rooms of 8 players at 30 Hz, one 16-byte input per player and tick. The server gets
core 0 and the load generator core 1, on loopback. Each figure is the median of three windows;
load/main.c explains the columns. Colyseus needs Node 22: set NODE if `node` is older.
"""

from __future__ import annotations

import argparse
import itertools
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import plot
import servers
from servers import Row

COLUMNS = ("us", "user", "sys", "hz", "p99", "late99", "age99", "echoed", "errors", "rss_mb", "steal")
WINDOWS = 3


def medians(rows: list[Row]) -> Row:
    return {column: statistics.median(row[column] for row in rows) for column in COLUMNS}


def measure(work: Path, server: str, rooms: int, args: argparse.Namespace) -> Row | None:
    """Gives nothing if the server broke down under the load."""
    with servers.running(work, server, rooms, args.seats) as running:
        time.sleep(2)
        try:
            return medians(list(running.load(args.warm, args.window, WINDOWS)))
        except subprocess.CalledProcessError:
            return None


def print_row(server: str, rooms: int, row: Row | None) -> None:
    text = "".join(f"{value:9.2f}" for value in row.values()) if row else "  broke down"
    print(f"{server:14}{rooms:6}{text}", flush=True)


def sweep(work: Path, args: argparse.Namespace) -> plot.Results:
    """Servers take turns, so that a host whose speed drifts favours none of them."""
    runs: dict[tuple[str, int], list[Row]] = {}
    for rooms, _, server in itertools.product(args.rooms, range(args.runs), args.servers):
        row = measure(work, server, rooms, args)
        print_row(server, rooms, row)
        if row:
            runs.setdefault((server, rooms), []).append(row)
    results: plot.Results = {server: {} for server in args.servers}
    for (server, rooms), rows in runs.items():
        results[server][rooms] = medians(rows)
    return results


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("servers", nargs="*", default=servers.NAMES, help=", ".join(servers.NAMES))
    parser.add_argument("--rooms", type=lambda text: [int(count) for count in text.split(",")], default=[100],
                        help="one count, or several with commas between")
    parser.add_argument("--seats", type=int, default=8, help="players in a room (Tickgate only)")
    parser.add_argument("--spectators", type=int, default=0, help="in a room (Tickgate only)")
    parser.add_argument("--warm", type=int, default=25, help="seconds")
    parser.add_argument("--window", type=int, default=5, help="seconds")
    parser.add_argument("--runs", type=int, default=1, help="of each server and count, to take the median of")
    parser.add_argument("--json", type=Path, help="also write the figures to this file")
    parser.add_argument("--plot", type=Path, help="also draw jitter against rooms, as SVG")
    args = parser.parse_args()
    if args.runs < 1:
        parser.error("--runs must be at least 1")
    if unknown := set(args.servers) - set(servers.NAMES):
        parser.error(f"there is no server {min(unknown)}; choose from {', '.join(servers.NAMES)}")
    if (args.seats, args.spectators) != (8, 0) and not all(s.startswith("tickgate") for s in args.servers):
        parser.error("only Tickgate takes --seats and --spectators")
    return args


def main() -> None:
    args = parse_arguments()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        servers.build(work, args.servers, SEATS=args.seats, SPECTATORS=args.spectators)
        print(f"{'':14}{'rooms':>6}" + "".join(f"{column:>9}" for column in COLUMNS))
        results = sweep(work, args)
    if args.runs > 1:
        print(f"Medians of {args.runs} runs:")
        for server, rows in results.items():
            for rooms, row in rows.items():
                print_row(server, rooms, row)
    if args.json:
        args.json.write_text(json.dumps(results))
    if args.plot:
        args.plot.write_text(plot.jitter_against_rooms(results))


if __name__ == "__main__":
    main()
