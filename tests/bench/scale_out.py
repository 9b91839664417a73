#!/usr/bin/env python3
"""What a cluster costs: CPU of one node and of three, at the same load per node.

Run from the project's root, on Linux. The load is the `bench` command, over TCP, with each room's
players spread over all nodes. Nothing is pinned, so the nodes and the load share the machine.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import gateway

SEATS = 8
# The same load for every gateway that is compared, and with no optimising compiler to compete with theirs.
LOAD = ["java", "-XX:TieredStopAtLevel=1", "-jar", "target/tickgate.jar"]


@dataclass
class Node:
    process: subprocess.Popen[bytes]
    tcp_port: int
    admin_port: int

    def await_ready(self) -> None:
        for _ in range(600):
            if gateway.is_ready(self.admin_port):
                return
            time.sleep(0.2)
        raise SystemExit("a node did not turn ready")

    def metric(self, name: str) -> float:
        lines = gateway.get(self.admin_port, "/metrics").splitlines()
        return sum(float(line.split()[-1]) for line in lines if line.startswith(name))

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def start(work: Path, count: int) -> list[Node]:
    ports = gateway.free_ports(4 * count)
    members = [f"127.0.0.1:{port}" for port in ports[3::4]]
    nodes = []
    for first in range(0, len(ports), 4):
        cluster = {"discovery": "static", "members": members, "port": ports[first + 3]} if count > 1 else {}
        command = gateway.command(work, ports[first:first + 3], SEATS, {"cluster": cluster})
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        nodes.append(Node(process, ports[first], ports[first + 2]))
    return nodes


def observe(nodes: list[Node], rooms: int, seconds: int) -> str:
    def work() -> tuple[float, float, float]:
        frames = sum(n.metric("tickgate_frames_total") for n in nodes)
        return sum(n.cpu_seconds() for n in nodes), frames, time.monotonic()

    elections_before = sum(n.metric("tickgate_lane_elections_total") for n in nodes)
    cpu_before, frames_before, began = work()
    time.sleep(seconds)
    cpu, frames, ended = work()
    elections = sum(n.metric("tickgate_lane_elections_total") for n in nodes) - elections_before
    return (f"{(cpu - cpu_before) / (frames - frames_before) / SEATS * 1e6:.1f} us per player and tick, "
            f"{(cpu - cpu_before) / (ended - began):.2f} cores, "
            f"{(frames - frames_before) / (ended - began) / rooms:.1f} Hz, "
            f"{elections:.0f} elections")


def measure(work: Path, count: int, args: argparse.Namespace) -> None:
    nodes = start(work, count)
    processes = [node.process for node in nodes]
    try:
        for node in nodes:
            node.await_ready()
        urls = [f"--url=tcp://127.0.0.1:{node.tcp_port}" for node in nodes]
        rooms = args.rooms * count
        processes.append(subprocess.Popen(
            [*LOAD, "bench", "--profile=default", f"--rooms={rooms}", "--duration=1h", *urls],
            stdout=subprocess.DEVNULL))
        time.sleep(args.warm)
        print(f"{count} x {args.rooms} rooms: {observe(nodes, rooms, args.window)}", flush=True)
    finally:
        for process in processes:
            process.kill()
            process.wait()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, choices=(1, 3), help="only this size")
    parser.add_argument("--rooms", type=int, default=30, help="per node")
    parser.add_argument("--warm", type=int, default=150, help="seconds")
    parser.add_argument("--window", type=int, default=30, help="seconds")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for count in [args.nodes] if args.nodes else [1, 3]:
            measure(Path(folder), count, args)


if __name__ == "__main__":
    main()
