import assert from "node:assert/strict";
import { ClientCore } from "../../src/core/client-core.js";
import { readOptions } from "../../src/join-options.js";
import { SeededRandom } from "../../src/seeded-random.js";
import { Pipe } from "./pipe.js";

export function coreOptions(url, options) {
  const randomBytes = (count) => new Uint8Array(count);
  return readOptions(url, { room: "room", sockets: { canOpen: () => true }, randomBytes, ...options }).core;
}

/** The production core on the virtual clock, under a game loop that polls about 60 times a second. */
export class SimPlayer {
  frames = [];
  frameTimesMs = [];
  events = [];
  pipes = new Map();
  connections = 0;
  delayMs = () => 0;
  onFrame = () => {};
  polling = true;
  offline = false;
  /** Timers fire only at multiples of this, as in a hidden tab. */
  timerGridMs = 0;
  #time;
  #room;
  #open = new Set();
  #timerMs = Infinity;

  constructor(time, room, options, seed = 1) {
    this.#time = time;
    this.#room = room;
    const random = new SeededRandom(seed);
    this.core = new ClientCore(
      coreOptions("tcp://node:1", options),
      this,
      () => random.nextInt(1000) / 1000,
      time.nowMs,
    );
    this.act((core, nowMs) => core.ready(nowMs));
    time.every(16, () => this.polling && this.#poll());
  }

  act(action) {
    action(this.core, this.#time.nowMs);
    const exactMs = this.core.nextDeadlineMs;
    const dueMs = this.timerGridMs ? Math.ceil(exactMs / this.timerGridMs) * this.timerGridMs : exactMs;
    if (dueMs >= this.#timerMs) return;
    this.#timerMs = dueMs;
    this.#time.at(dueMs, () => {
      if (this.#timerMs !== dueMs) return;
      this.#timerMs = Infinity;
      this.act((core, nowMs) => core.advance(nowMs));
    });
  }

  eventsOf(type) {
    return this.events.filter((event) => event.type === type);
  }

  canOpen() {
    return true;
  }

  open(link) {
    this.connections++;
    this.#open.add(link);
    this.#time.after(2 * this.delayMs(), () => {
      if (this.offline || !this.#open.has(link)) {
        this.act((core, nowMs) => core.onClosed(link, "connection refused", nowMs));
        return;
      }
      const pipe = new Pipe(this.#time, () => this.delayMs());
      pipe.client.onBytes = (bytes) => this.act((core, nowMs) => core.onBytes(link, bytes, nowMs));
      pipe.client.onEof = () => this.act((core, nowMs) => core.onClosed(link, "closed", nowMs));
      this.pipes.set(link, pipe);
      this.#room.accept(pipe);
      this.act((core, nowMs) => core.onOpened(link, nowMs));
    });
  }

  send(link, messages) {
    assert.ok(messages.length <= 256 << 10, "a write fits one WebSocket message");
    const pipe = this.pipes.get(link);
    pipe.write(pipe.server, messages);
  }

  close(link) {
    assert.ok(this.#open.delete(link), `link ${link} is closed once`);
    const pipe = this.pipes.get(link);
    pipe?.hangUp(pipe.client);
    this.pipes.delete(link);
  }

  #poll() {
    for (let event; (event = this.core.events.take());) this.events.push(event);
    let due;
    this.act((core, nowMs) => (due = core.poll(nowMs)));
    for (const frame of due) {
      assert.equal(frame.seq, this.frames.length, "frames come in order");
      assert.notEqual(this.core.events.state, "ENDED", "the end comes after the last frame");
      this.frames.push(frame);
      this.frameTimesMs.push(this.#time.nowMs);
      this.onFrame(frame);
    }
  }
}
