"""How the benchmarks start the gateway. GATEWAY_COMMAND replaces the command, say to add JVM flags."""

from __future__ import annotations

import json
import os
import shlex
import socket
import urllib.request
from pathlib import Path

COMMAND = shlex.split(os.environ.get("GATEWAY_COMMAND", "java -jar target/tickgate.jar"))
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def free_ports(count: int) -> list[int]:
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [s.getsockname()[1] for s in sockets]
    for s in sockets:
        s.close()
    return ports


def command(work: Path, ports: list[int], seats: int, more: dict[str, object]) -> list[str]:
    """`ports` are for TCP, HTTP and admin, and `more` has other sections of the settings."""
    config = work / f"{ports[0]}.yaml"
    config.write_text(json.dumps({
        "listen": dict(zip(("tcpPort", "httpPort", "adminPort"), ports, strict=True)),
        "log": {"level": "warn"},
        **more,
        "profiles": {"default": {"maxPlayers": seats, "tickRate": 30, "pacing": "fixed"}}}))
    return [*COMMAND, "serve", "--config", str(config)]


def get(admin_port: int, path: str) -> str:
    with DIRECT.open(f"http://127.0.0.1:{admin_port}{path}", timeout=10) as reply:
        return str(reply.read().decode())


def is_ready(admin_port: int) -> bool:
    try:
        get(admin_port, "/health/ready")
    except OSError:
        return False
    return True
