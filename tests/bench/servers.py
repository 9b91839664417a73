"""Builds and starts each server under test on core 0, and the load on core 1."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import gateway

HERE = Path(__file__).resolve().parent
NODE = os.environ.get("NODE", "node")
NODE_PEERS = ("ws", "wss", "colyseus")
TICKGATES = ("tickgate-tcp", "tickgate-ws", "tickgate-tls", "tickgate-wss", "tickgate-udp")
NAMES = ("floor", "floor-udp", *NODE_PEERS, *TICKGATES)

Row = dict[str, float]


def build(work: Path, names: list[str], **defines: int) -> None:
    """`defines` are those of load/load.h."""
    compiler = ["cc", "-O2", "-Wall", "-Werror"]
    for floor in ("floor", "floor-udp"):
        subprocess.run([*compiler, "-o", work / floor, HERE / f"{floor}.c"], check=True)
    subprocess.run([*compiler, *(f"-D{name}={value}" for name, value in defines.items()), "-o", work / "load",
                    *HERE.glob("load/*.c"), "-lssl", "-lcrypto"], check=True)
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
                    "-nodes", "-subj", "/CN=localhost", "-keyout", work / "key.pem",
                    "-out", work / "certificate.pem"], check=True, capture_output=True)
    if set(NODE_PEERS) & set(names):
        for name in ("package.json", "ws-relay.js", "colyseus-room.js"):
            shutil.copyfile(HERE / name, work / name)
        subprocess.run(["npm", "install", "--silent", "--no-audit", "--no-fund", "--no-update-notifier",
                        "--ignore-scripts"], cwd=work, check=True)
        # Colyseus starts this metrics agent if it finds it.
        shutil.rmtree(work / "node_modules/@pm2", ignore_errors=True)


def command(work: Path, name: str, ports: list[int], rooms: int, seats: int) -> list[str]:
    """The server listens for the load on the first port. Tickgate has its admin port on the third."""
    tls = {"certificateFile": str(work / "certificate.pem"), "keyFile": str(work / "key.pem")}
    encrypted = name.endswith(("wss", "tls"))
    if name == "floor":
        return [str(work / name), str(ports[0]), str(rooms), "tick", "1000"]
    if name == "floor-udp":
        return [str(work / name), str(ports[0]), str(rooms)]
    if name in NODE_PEERS:
        script = work / ("colyseus-room.js" if name == "colyseus" else "ws-relay.js")
        return [NODE, str(script), str(ports[0]), *(tls.values() if encrypted else ())]
    tcp, http = ports[1::-1] if name.startswith("tickgate-ws") else ports[:2]
    return gateway.command(work, [tcp, http, ports[2]], seats,
                           {"tls": {**tls, "ports": ["tcp", "http"]}} if encrypted else {})


def is_listening(port: int) -> bool:
    """Looks without connecting, as the floors take every connection for a player."""
    tables = [Path("/proc/net", name) for name in ("tcp", "tcp6", "udp")]
    rows = [line.split() for table in tables if table.exists() for line in table.read_text().splitlines()]
    return any(row[1].endswith(f":{port:04X}") and row[3] in ("0A", "07") for row in rows)


@dataclass
class Server:
    work: Path
    name: str
    rooms: int
    port: int
    pid: int
    ready_seconds: float

    def load(self, warm: float, window: float, windows: int) -> Iterator[Row]:
        """Gives each window's figures as it ends. Raises CalledProcessError if the server breaks down."""
        arguments = [self.name, self.port, self.rooms, self.pid, warm, window, windows]
        limit = ["timeout", str(warm + windows * window + 120)]
        with subprocess.Popen([*limit, "taskset", "-c", "1", str(self.work / "load"), *map(str, arguments)],
                              stdout=subprocess.PIPE) as process:
            yield from map(json.loads, process.stdout or ())
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, process.args)


@contextmanager
def running(work: Path, name: str, rooms: int, seats: int = 8) -> Iterator[Server]:
    """Gives the server as soon as it is ready."""
    ports = gateway.free_ports(3)
    began = time.monotonic()
    process = subprocess.Popen(["taskset", "-c", "0", *command(work, name, ports, rooms, seats)],
                               stdout=subprocess.DEVNULL, env={**os.environ, "NODE_ENV": "production"})
    try:
        while not (gateway.is_ready(ports[2]) if name in TICKGATES else is_listening(ports[0])):
            if process.poll() is not None or time.monotonic() > began + 90:
                raise SystemExit(f"{name} did not start")
            time.sleep(0.05)
        yield Server(work, name, rooms, ports[0], process.pid, time.monotonic() - began)
    finally:
        process.kill()
        process.wait()
