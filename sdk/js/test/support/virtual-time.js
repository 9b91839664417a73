import assert from "node:assert/strict";

/** A clock that jumps from one task to the next. Tasks due at one time run in the order given. */
export class VirtualTime {
  nowMs = 0;
  #tasks = [];

  at(atMs, action) {
    const task = { atMs: Math.max(this.nowMs, atMs), action };
    this.#tasks.splice(this.#tasks.findLastIndex((other) => other.atMs <= task.atMs) + 1, 0, task);
  }

  after(delayMs, action) {
    this.at(this.nowMs + delayMs, action);
  }

  every(periodMs, action) {
    this.after(periodMs, () => {
      this.every(periodMs, action);
      action();
    });
  }

  advance(spanMs) {
    const endMs = this.nowMs + spanMs;
    for (let atThisInstant = 0; this.#tasks[0]?.atMs <= endMs;) {
      const task = this.#tasks.shift();
      atThisInstant = task.atMs === this.nowMs ? atThisInstant + 1 : 0;
      assert.ok(atThisInstant < 100_000, "time moves on");
      this.nowMs = task.atMs;
      task.action();
    }
    this.nowMs = endMs;
  }
}
