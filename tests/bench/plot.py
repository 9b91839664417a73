"""Draws compare.py's figures as SVG, with no package to install."""

from __future__ import annotations

import math

Results = dict[str, dict[int, dict[str, float]]]

STYLES = {
    "floor": ("C relay", "#777777"),
    "floor-udp": ("C relay, UDP", "#b0b0b0"),
    "ws": ("Node ws", "#2e8b57"),
    "wss": ("Node ws, TLS", "#7fbf3f"),
    "colyseus": ("Colyseus", "#8e5bd0"),
    "tickgate-tcp": ("Tickgate, TCP", "#0b62d6"),
    "tickgate-ws": ("Tickgate, WebSocket", "#e0620d"),
    "tickgate-tls": ("Tickgate, TLS", "#17a2b8"),
    "tickgate-wss": ("Tickgate, WSS", "#c9a100"),
    "tickgate-udp": ("Tickgate, UDP", "#c2185b"),
}
LEFT, RIGHT, TOP, BOTTOM = 60, 540, 45, 320
LEAST_MS, MOST_MS = 0.1, 100.0
FULL_RATE_HZ = 29.5


def text(x: float, y: float, words: object, anchor: str = "start", colour: str = "#222222") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">{words}</text>'


def y_of(ms: float) -> float:
    share = math.log(min(MOST_MS, max(LEAST_MS, ms)) / LEAST_MS) / math.log(MOST_MS / LEAST_MS)
    return BOTTOM - share * (BOTTOM - TOP)


def jitter_against_rooms(results: Results) -> str:
    counts = sorted({rooms for rows in results.values() for rooms in rows})
    x_of = {rooms: LEFT + rooms / counts[-1] * (RIGHT - LEFT) for rooms in counts}
    parts = ['<rect width="100%" height="100%" fill="#ffffff"/>',
             text(LEFT, 25, "Frame jitter on one core, p99 in ms (hollow: below the full rate)"),
             text((LEFT + RIGHT) / 2, BOTTOM + 42, "Rooms of 8 players at 30 Hz", "middle")]
    for ms in (0.1, 0.3, 1, 3, 10, 30, 100):
        parts += [f'<path d="M{LEFT} {y_of(ms):.0f}H{RIGHT}" stroke="#dddddd"/>',
                  text(LEFT - 8, y_of(ms) + 4, ms, "end")]
    parts += [text(x, BOTTOM + 20, rooms, "middle") for rooms, x in x_of.items()]
    for index, (server, rows) in enumerate(results.items()):
        name, colour = STYLES[server]
        points = " ".join(f"{x_of[rooms]:.0f},{y_of(row['p99']):.0f}" for rooms, row in sorted(rows.items()))
        parts += [f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>',
                  text(RIGHT + 20, TOP + 10 + 22 * index, name, colour=colour)]
        parts += [f'<circle cx="{x_of[rooms]:.0f}" cy="{y_of(row["p99"]):.0f}" r="4" stroke="{colour}" '
                  f'stroke-width="2" fill="{colour if row["hz"] >= FULL_RATE_HZ else "#ffffff"}"/>'
                  for rooms, row in rows.items()]
    head = ('<svg xmlns="http://www.w3.org/2000/svg" width="720" height="380" viewBox="0 0 720 380" '
            'font-family="sans-serif" font-size="13">')
    return "\n".join([head, *parts, "</svg>", ""])
