import { encode } from "../protocol/encoder.js";
import { MessageSplitter } from "../protocol/message-splitter.js";
import { MAX_SERVER_MESSAGE_BYTES } from "../protocol/wire.js";
import { WireWriter } from "../protocol/wire-writer.js";

/** @import { ClientMessage, Hello, Pong, Welcome } from "../protocol/messages.js" */

const MAX_PING_INTERVAL_MS = 1000;
const MIN_SILENCE_MS = 3000;
// Well under what one WebSocket message may hold.
const MAX_BATCH_BYTES = 128 << 10;
const PING_BYTES = 8;

/** One connection to a server: its bytes in and out, and whether it is still alive. */
export class ServerLink {
  splitter = new MessageSplitter(MAX_SERVER_MESSAGE_BYTES);
  #network;
  #batch = new WireWriter();
  #helloMs = Infinity;
  #heardMs;
  #unansweredPingMs = Infinity;
  #pingIntervalMs = 0;
  #nextPingMs = Infinity;

  /** @param {number} id @param {string} url @param {import("./types.js").Network} network @param {number} nowMs */
  constructor(id, url, network, nowMs) {
    this.id = id;
    this.#network = network;
    this.#heardMs = nowMs;
    network.open(id, url);
  }

  get hasSentHello() {
    return this.#helloMs !== Infinity;
  }

  get nextPingMs() {
    return this.#nextPingMs;
  }

  /** @param {Hello} hello @param {number} nowMs */
  sendHello(hello, nowMs) {
    this.#helloMs = nowMs;
    this.send(hello);
  }

  /**
   * Returns the time since HELLO.
   * @param {Welcome} welcome @param {number} nowMs
   */
  onWelcome(welcome, nowMs) {
    this.#pingIntervalMs = Math.max(1, Math.min(MAX_PING_INTERVAL_MS, welcome.idleTimeoutMs / 3));
    this.#nextPingMs = nowMs;
    return nowMs - this.#helloMs;
  }

  /** @param {number} nowMs */
  onHeard(nowMs) {
    this.#heardMs = nowMs;
    this.#unansweredPingMs = Infinity;
  }

  /**
   * Returns when to call the link dead. A hidden tab's timers run late, so once pings have begun,
   * silence counts only as far as one has really gone unanswered.
   * @param {number} roundTripMs
   */
  silenceDeadlineMs(roundTripMs) {
    const askedMs = this.#nextPingMs === Infinity ? 0 : this.#unansweredPingMs - this.#pingIntervalMs;
    return Math.max(this.#heardMs, askedMs) + ServerLink.maxSilenceMs(roundTripMs);
  }

  /** @param {number} roundTripMs */
  static maxSilenceMs(roundTripMs) {
    return MIN_SILENCE_MS + 2 * roundTripMs;
  }

  /** @param {number} nowMs */
  pingIfDue(nowMs) {
    if (nowMs < this.#nextPingMs) return;
    this.#nextPingMs = nowMs + this.#pingIntervalMs;
    this.#unansweredPingMs = Math.min(this.#unansweredPingMs, nowMs);
    const data = new Uint8Array(PING_BYTES);
    new DataView(data.buffer).setFloat64(0, nowMs);
    this.send({ type: "PING", data });
  }

  /**
   * Returns the round trip that a PONG shows, or -1 if it answers no PING of ours.
   * @param {Pong} pong @param {number} nowMs
   */
  static roundTripOf({ data }, nowMs) {
    const sentMs = data.length === PING_BYTES ? new DataView(data.buffer, data.byteOffset).getFloat64(0) : NaN;
    return sentMs >= 0 && sentMs <= nowMs ? nowMs - sentMs : -1;
  }

  /** @param {ClientMessage} message */
  send(message) {
    if (this.#batch.raw(encode(message)).size >= MAX_BATCH_BYTES) this.flush();
  }

  flush() {
    if (this.#batch.size === 0) return;
    this.#network.send(this.id, this.#batch.toBytes());
    this.#batch = new WireWriter();
  }

  close() {
    this.#network.close(this.id);
  }
}
