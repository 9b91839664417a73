"""Follows a JVM's heap from outside, through jstat, which reads counters and does not stop the JVM."""

from __future__ import annotations

import subprocess
import threading
from collections.abc import Iterator


class HeapWatch:
    def __init__(self, pid: int) -> None:
        self._allocated_bytes = 0.0
        self._old_bytes = 0.0
        self._collections = 0.0
        self._pause_seconds = 0.0
        self._taken = (0.0, 0.0, 0.0)
        # It shares the load's core, where a compiler would show as jitter.
        jstat = ["taskset", "-c", "1", "jstat", "-J-Xint", "-J-Duser.language=en", "-gc", str(pid), "1s"]
        self._jstat = subprocess.Popen(jstat, stdout=subprocess.PIPE, text=True)
        threading.Thread(target=self._follow, daemon=True).start()

    def take(self, frames: float) -> dict[str, float]:
        """Gives what has happened since the last call, in which players got that many frames."""
        now = (self._allocated_bytes, self._collections, self._pause_seconds)
        allocated, collections, paused = (a - b for a, b in zip(now, self._taken, strict=True))
        self._taken = now
        return {"bytes": allocated / max(1, frames), "gcs": collections,
                "gc_ms": 1000 * paused / max(1, collections), "old_mb": self._old_bytes / 2**20}

    def close(self) -> None:
        self._jstat.kill()
        self._jstat.wait()

    def _follow(self) -> None:
        lines: Iterator[str] = iter(self._jstat.stdout or ())
        names = next(lines, "").split()
        before = None
        for line in lines:
            now = {name: float(text) for name, text in zip(names, line.split(), strict=True) if text != "-"}
            if before:
                # Eden fills up to its capacity before each young collection empties it.
                emptied = (now["YGC"] - before["YGC"]) * before["EC"]
                self._allocated_bytes += 1024 * (now["EU"] - before["EU"] + emptied)
            self._old_bytes = 1024 * now["OU"]
            self._collections = now["YGC"] + now["FGC"]
            self._pause_seconds = now["GCT"]
            before = now
