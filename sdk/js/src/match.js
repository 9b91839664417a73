import { copyBytes } from "./bytes.js";
import { fromHex, toHex } from "./protocol/text.js";
import { SPECTATOR_SLOT } from "./protocol/wire.js";
import { formatSeat } from "./saved-seat.js";
import { TickgateError } from "./tickgate-error.js";

/** @import { CoreEvent, MatchState } from "./core/types.js" */
/** @import { Seat } from "./protocol/seat.js" */

/**
 * The players' games no longer agree.
 * @typedef {object} Desync
 * @property {number} seq The frame after which their states differed.
 * @property {Map<number, string>} hashes Each known hash for that frame, in hexadecimal, by slot.
 */

/**
 * One client's view of a match, as `join` and `connect` give it. It keeps the connection alive and
 * gets it back by itself, whether or not the game polls. Listeners run only inside `poll`.
 */
export class Match {
  #attendance;
  #dropLogged = false;
  /** @type {Set<(state: MatchState) => void>} */
  #stateListeners = new Set();
  /** @type {Set<(seats: Seat[]) => void>} */
  #rosterListeners = new Set();
  /** @type {Set<(command: Uint8Array) => void>} */
  #droppedListeners = new Set();
  /** @type {Set<(desync: Desync) => void>} */
  #desyncListeners = new Set();

  /** @param {import("./attendance.js").Attendance} attendance */
  constructor(attendance) {
    this.#attendance = attendance;
  }

  /** Says that the game has loaded. The first frame waits until every player has. */
  ready() {
    this.#attendance.ready();
  }

  /**
   * Sends a command. It comes back to everyone, this client included, in exactly one frame, or goes
   * to `onDropped`. Apply it when it comes back, never before. Implies `ready`. Throws before the
   * start, for a spectator, and for more than `maxInputBytes`.
   * @param {ArrayBufferView | ArrayBuffer} command
   */
  send(command) {
    const copy = copyBytes("a command", command);
    this.#attendance.call((core, nowMs) => core.send(copy, nowMs));
  }

  /**
   * Calls the listeners, then returns the frames to run now: in order, each exactly once, and paced
   * so that play is smooth. Call it from the render loop.
   * @returns {import("./protocol/frame.js").Frame[]}
   */
  poll() {
    // One at a time, so that a listener that throws costs no other event.
    for (let event; (event = this.#core.events.take());) this.#deliver(event);
    return this.#attendance.call((core, nowMs) => core.poll(nowMs));
  }

  /**
   * Reports the game's state after frame `seq`, so that the server can spot a desync.
   * @param {number} seq
   * @param {string | ArrayBufferView | ArrayBuffer} hash 1 to 32 bytes, or those in hexadecimal.
   */
  checksum(seq, hash) {
    const bytes = typeof hash === "string" ? fromHex(hash) : copyBytes("a hash that is no string", hash);
    if (!bytes) throw new RangeError(`the hash '${hash}' is not pairs of hexadecimal digits`);
    this.#attendance.call((core, nowMs) => core.checksum(seq, bytes, nowMs));
  }

  /** How far the last poll was from the latest frame towards the next, from 0 to 1. */
  get alpha() {
    return this.#core.session?.playout.alpha ?? 0;
  }

  /** The state as of the last poll, so that it never runs ahead of frames and listeners. */
  get state() {
    return this.#core.events.state;
  }

  /** Whether there will be no more frames. */
  get isOver() {
    return this.state === "ENDED" || this.state === "FAILED" || this.state === "CLOSED";
  }

  /** Whether a poll has reported the start. Frames come only from the next poll on. */
  get hasStarted() {
    return this.#core.hasReportedStart;
  }

  /** The match's random number, the same for everyone, as 16 hexadecimal digits for a SeededRandom. */
  get seed() {
    return toHex(this.#start.seed);
  }

  /** The seats at the start. Frames tell of every change, and frame 0 repeats these. */
  get seats() {
    return this.#start.seats;
  }

  /** The match's own settings; empty for a room that a player made. */
  get data() {
    return this.#start.data;
  }

  /** The match's id, which no other match ever has. */
  get id() {
    return this.#welcome.match;
  }

  get room() {
    return this.#welcome.room;
  }

  /** This player's slot, or 255 for a spectator. */
  get slot() {
    return this.#welcome.slot;
  }

  get isSpectator() {
    return this.slot === SPECTATOR_SLOT;
  }

  /** Frames per second. */
  get tickRate() {
    return this.#welcome.tickRateMilliHz / 1000;
  }

  get pacing() {
    return this.#welcome.pacing;
  }

  get maxPlayers() {
    return this.#welcome.maxPlayers;
  }

  /** The size of the largest command. */
  get maxInputBytes() {
    return this.#welcome.maxInputBytes;
  }

  /** How many frames ahead commands are sent. The SDK fits this to the connection. */
  get inputDelay() {
    return this.#core.session?.steering.delay ?? 0;
  }

  /** The smoothed time of a round trip to the server. */
  get roundTripMs() {
    return this.#core.roundTripMs;
  }

  /** How many frames exist that the game has not had yet: a catch-up's progress. */
  get framesBehind() {
    return this.#core.framesBehind;
  }

  /** Why the match ended, once the server has said so. */
  get endReason() {
    return this.#core.endReason;
  }

  /** Why the match cannot go on, if it cannot. */
  get failure() {
    const { failure } = this.#core;
    return failure && new TickgateError(failure.code, failure.text);
  }

  /** Text with which the option `savedSeat` gets this seat back. Whoever has it can take the seat. */
  get savedSeat() {
    return formatSeat({ ...this.#attendance.seat, match: this.id });
  }

  /**
   * Listens for changes of `state`. Without a listener, a failure is logged.
   * @param {(state: MatchState) => void} listener
   */
  onState(listener) {
    return listen(this.#stateListeners, listener);
  }

  /**
   * Listens for who is in the room while it waits.
   * @param {(seats: Seat[]) => void} listener
   */
  onRoster(listener) {
    return listen(this.#rosterListeners, listener);
  }

  /**
   * Listens for commands that will appear in no frame, mostly after a long outage.
   * @param {(command: Uint8Array) => void} listener
   */
  onDropped(listener) {
    return listen(this.#droppedListeners, listener);
  }

  /**
   * Listens for desyncs, which take `checksum` calls. Without a listener they are logged.
   * @param {(desync: Desync) => void} listener
   */
  onDesync(listener) {
    return listen(this.#desyncListeners, listener);
  }

  /** Drops the connection and resumes on a new one, say when the device has changed networks. */
  reconnect() {
    this.#attendance.call((core, nowMs) => core.reconnect(nowMs));
  }

  /** Disconnects but keeps the seat, which the server holds for the profile's reconnectWindow. */
  suspend() {
    this.#attendance.call((core) => core.suspend());
  }

  /** Sends the last commands and gives up the seat. Resolves within two seconds, and never rejects. */
  close() {
    return this.#attendance.leave();
  }

  get #core() {
    return this.#attendance.core;
  }

  get #welcome() {
    if (!this.#core.welcome) throw new Error("the server has not answered yet");
    return this.#core.welcome;
  }

  get #start() {
    if (!this.#core.start) throw new Error("the match has not started");
    return this.#core.start;
  }

  /** @param {CoreEvent} event */
  #deliver(event) {
    if (event.type === "state") {
      if (event.state === "FAILED" && this.#stateListeners.size === 0) {
        console.warn(`The match cannot go on: ${JSON.stringify(this.failure?.message)}`);
      }
      this.#stateListeners.forEach((listener) => listener(event.state));
    } else if (event.type === "roster") {
      this.#rosterListeners.forEach((listener) => listener(event.seats));
    } else if (event.type === "dropped") {
      if (this.#droppedListeners.size === 0 && !this.isOver && !this.endReason && !this.#dropLogged) {
        this.#dropLogged = true;
        console.warn("A command was dropped; onDropped tells of each");
      }
      this.#droppedListeners.forEach((listener) => listener(event.command));
    } else {
      const { seq, hashes } = event.message;
      const desync = { seq, hashes: new Map(hashes.map(({ slot, hash }) => [slot, toHex(hash)])) };
      if (this.#desyncListeners.size === 0) console.warn("The games no longer agree:", desync);
      this.#desyncListeners.forEach((listener) => listener(desync));
    }
  }
}

/**
 * @template {Function} T
 * @param {Set<T>} listeners
 * @param {T} listener
 * @returns {() => void} Stops listening.
 */
function listen(listeners, listener) {
  if (typeof listener !== "function") throw new TypeError("a listener must be a function");
  listeners.add(listener);
  return () => void listeners.delete(listener);
}
