import { endReasonOf } from "../protocol/codes.js";
import { MAX_HASH_BYTES, MAX_UINT, SPECTATOR_SLOT } from "../protocol/wire.js";
import { DelaySteering } from "./delay-steering.js";
import { EventQueue } from "./event-queue.js";
import { FrameBuffer } from "./frame-buffer.js";
import { InputSender } from "./input-sender.js";
import { Playout } from "./playout.js";
import { Uplink } from "./uplink.js";

/** @import { End, Hello, ServerMessage, Start, Timing, Welcome } from "../protocol/messages.js" */
/** @import { CoreOptions, Failure, Network } from "./types.js" */

const LEAVE_TIMEOUT_MS = 2000;
// A catch-up would otherwise send a hash for every frame of the match, and hit the rate limit.
const MAX_CHECKSUM_AGE_SECONDS = 2;

/**
 * Everything that a client does, without I/O.
 *
 * The contract: the caller passes in the game's calls and the network's events, each with the time,
 * and calls `advance` no later than `nextDeadlineMs`, which any call may move. The core acts only
 * through its Network.
 */
export class ClientCore {
  /** @type {Welcome | null} */
  welcome = null;
  /** @type {Start | null} */
  start = null;
  /** @type {Failure | null} */
  failure = null;
  hasReportedStart = false;
  /** Whether the core is done with the network and with timers. */
  isFinished = false;
  events = new EventQueue();
  /** @type {{inputs: InputSender, steering: DelaySteering, playout: Playout} | null} From WELCOME on. */
  session = null;

  #options;
  #uplink;
  /** @type {End | null} */
  #end = null;
  #knownHead = 0;
  #ready = false;
  #startedOnThisLink = false;
  #skipTiming = false;
  #leaveSent = false;
  #leaveByMs = Infinity;

  /** @param {CoreOptions} options @param {Network} network @param {() => number} random @param {number} nowMs */
  constructor(options, network, random, nowMs) {
    this.#options = options;
    this.frames = new FrameBuffer(options.hello.fromFrame, (frame) => this.session?.inputs.onFrame(frame));
    /** @type {import("./uplink.js").Hooks} */
    const hooks = {
      hello: () => this.#hello(),
      frames: this.frames,
      onMessage: (message, atMs) => this.#onMessage(message, atMs),
      onLost: (abruptly) => (this.#leaveSent && !abruptly ? this.#finish() : this.events.announce("RECONNECTING")),
      onFailure: (failure) => {
        this.failure = this.#isLeaving ? null : failure;
        this.#finish();
      },
    };
    this.#uplink = new Uplink(options, network, random, hooks, nowMs);
  }

  /** @returns {number} */
  get nextDeadlineMs() {
    const requestMs = this.#maySpeak ? this.frames.requestDeadlineMs : Infinity;
    return Math.min(this.#leaveByMs, this.#uplink.nextDeadlineMs, requestMs);
  }

  /** The name that the server knows, which a ticket may have set. */
  get player() {
    return this.welcome?.player || this.#options.hello.player;
  }

  get isSpectator() {
    return this.welcome?.slot === SPECTATOR_SLOT;
  }

  get roundTripMs() {
    return this.#uplink.roundTripMs;
  }

  get framesBehind() {
    return this.#head - this.frames.next;
  }

  get endReason() {
    return this.#end && endReasonOf(this.#end.reason);
  }

  /** @param {number} link @param {number} nowMs */
  onOpened(link, nowMs) {
    this.#uplink.onOpened(link, nowMs);
    this.#speak(nowMs);
  }

  /** @param {number} link @param {Uint8Array} bytes @param {number} nowMs */
  onBytes(link, bytes, nowMs) {
    this.#uplink.onBytes(link, bytes, nowMs);
    this.#speak(nowMs);
  }

  /** @param {number} link @param {string} cause @param {number} nowMs */
  onClosed(link, cause, nowMs) {
    this.#uplink.onClosed(link, cause, nowMs);
  }

  /** @param {number} nowMs */
  advance(nowMs) {
    if (nowMs >= this.#leaveByMs) this.#finish();
    this.#uplink.advance(nowMs);
    this.#speak(nowMs);
  }

  /** @param {number} nowMs */
  ready(nowMs) {
    this.#ready = true;
    this.#speak(nowMs);
  }

  /** @param {Uint8Array} command @param {number} nowMs */
  send(command, nowMs) {
    if (!this.start || !this.welcome || !this.session) throw new Error("the match has not started");
    if (this.isSpectator) throw new Error("a spectator cannot send commands");
    const limit = this.welcome.maxInputBytes;
    if (command.length > limit) {
      throw new RangeError(`the command has ${command.length} bytes; the profile's maxInputBytes is ${limit}`);
    }
    if (this.events.isFullOfDrops) throw new Error("too many commands have been dropped since the last poll");
    this.session.inputs.queue(command);
    if (this.isFinished || this.#end) this.session.inputs.dropUnsent();
    this.ready(nowMs);
  }

  /** @param {number} seq @param {Uint8Array} hash @param {number} nowMs */
  checksum(seq, hash, nowMs) {
    if (!Number.isInteger(seq) || seq < 0 || seq > MAX_UINT || hash.length === 0 || hash.length > MAX_HASH_BYTES) {
      throw new RangeError(`a checksum needs a frame's number and a hash of 1 to ${MAX_HASH_BYTES} bytes`);
    }
    if (!this.welcome || !this.#maySpeak || this.isSpectator) return;
    const maxAge = (MAX_CHECKSUM_AGE_SECONDS * this.welcome.tickRateMilliHz) / 1000 + this.#options.bufferFrames;
    if (this.#head - seq <= maxAge) {
      this.#uplink.send({ type: "CHECKSUM", seq, hash });
      this.#speak(nowMs);
    }
  }

  /** @param {number} nowMs */
  poll(nowMs) {
    const due = [];
    // A lobby's loop must see the start, and make its game, before there is a frame to lose.
    const gameKnowsOfStart = this.hasReportedStart;
    this.hasReportedStart = this.events.hasDeliveredStart;
    if (this.session && gameKnowsOfStart && this.events.state !== "CLOSED") {
      const count = this.session.playout.due(this.frames.readyEnd - this.frames.next, !this.isFinished, nowMs);
      while (due.length < count) due.push(this.frames.take());
    }
    // The match has ended, and the buffer did not hold all of its frames.
    if (!this.isFinished && this.#uplink.isStopped && this.frames.wantsMore) this.#uplink.restart(nowMs);
    this.#announceOutcome();
    this.#speak(nowMs);
    return due;
  }

  /** @param {number} nowMs */
  reconnect(nowMs) {
    this.#uplink.reconnect(nowMs);
  }

  /** @param {number} nowMs */
  leave(nowMs) {
    this.events.close();
    if (this.#end) {
      this.#finish();
    } else if (!this.isFinished && !this.#isLeaving) {
      this.#leaveByMs = nowMs + LEAVE_TIMEOUT_MS;
      this.#speak(nowMs);
    }
  }

  suspend() {
    this.events.close();
    this.#finish();
  }

  skipLobbyEvents() {
    this.events.skipLobby();
    this.hasReportedStart = true;
  }

  get #isLeaving() {
    return this.#leaveByMs !== Infinity;
  }

  get #maySpeak() {
    return this.#uplink.isUp && !this.#leaveSent;
  }

  get #head() {
    return Math.max(this.#knownHead, this.frames.seen);
  }

  /** @returns {Hello} */
  #hello() {
    if (!this.welcome) return this.#options.hello;
    return {
      ...this.#options.hello,
      room: this.welcome.room,
      profile: "",
      player: this.player,
      spectator: this.isSpectator,
      match: this.welcome.match,
      fromFrame: this.frames.readyEnd,
      tail: this.frames.tail(),
    };
  }

  /** @param {ServerMessage} message @param {number} nowMs */
  #onMessage(message, nowMs) {
    if (message.type === "TIMING") {
      this.#onTiming(message);
    } else if (message.type === "WELCOME") {
      this.#onWelcome(message, nowMs);
    } else if (message.type === "ROSTER") {
      this.events.announce("WAITING");
      this.events.add({ type: "roster", seats: message.seats });
    } else if (message.type === "START") {
      this.start = message;
      this.#startedOnThisLink = true;
      this.events.announce("PLAYING");
    } else if (message.type === "DESYNC") {
      this.events.add({ type: "mismatch", message });
    } else if (message.type === "END") {
      this.#onEnd(message);
    }
  }

  /** @param {Welcome} welcome @param {number} nowMs */
  #onWelcome(welcome, nowMs) {
    // The first report after a resume is about inputs that were sent again, not about the link.
    this.#skipTiming = this.session !== null;
    this.session ??= {
      inputs: new InputSender(
        welcome,
        (input) => this.#uplink.send(input),
        (command) => this.events.add({ type: "dropped", command }),
      ),
      steering: new DelaySteering(welcome, this.roundTripMs),
      playout: new Playout(this.#options, welcome.tickRateMilliHz, nowMs),
    };
    this.welcome = welcome;
    this.#knownHead = Math.max(this.#knownHead, welcome.head);
    this.#startedOnThisLink = false;
    this.#leaveSent = false;
    this.session.inputs.onWelcome(welcome);
    this.frames.onNewStream();
  }

  /** @param {Timing} timing */
  #onTiming(timing) {
    this.#knownHead = Math.max(this.#knownHead, timing.head);
    if (!this.#skipTiming && this.frames.seen >= this.#knownHead) {
      this.session?.steering.onTiming(timing.marginMs, this.roundTripMs);
    }
    this.#skipTiming = false;
  }

  /** @param {End} end */
  #onEnd(end) {
    this.#end = end;
    this.#knownHead = end.frames;
    if (this.frames.seen >= end.frames) this.session?.inputs.dropUnconfirmed();
    this.session?.inputs.dropUnsent();
    this.#uplink.stop();
    if (this.frames.readyEnd >= end.frames || this.#isLeaving) this.#finish();
  }

  #finish() {
    this.isFinished = true;
    this.#leaveByMs = Infinity;
    this.#uplink.stop();
    this.session?.inputs.dropUnsent();
    this.#announceOutcome();
  }

  /** The game hears of the end only after the last frame. */
  #announceOutcome() {
    if (this.isFinished && this.frames.next === this.frames.readyEnd) {
      this.events.announce(this.failure ? "FAILED" : "ENDED");
    }
  }

  /**
   * Sends whatever the last event has made due, in one write.
   * @param {number} nowMs
   */
  #speak(nowMs) {
    if (this.#maySpeak) {
      const request = this.frames.takeRequest(nowMs);
      if (request) this.#uplink.send(request);
      if (this.#ready && this.#startedOnThisLink && !this.#end && !this.isSpectator) this.#sendInputs();
      if (this.#isLeaving && (this.#startedOnThisLink || !this.start)) {
        this.#uplink.send({ type: "LEAVE" });
        this.#leaveSent = true;
      }
    }
    this.#uplink.flush();
  }

  #sendInputs() {
    if (!this.session) return;
    const { inputs, steering } = this.session;
    inputs.resend();
    if (this.#isLeaving) {
      inputs.sendLastCommands(this.#head);
    } else if (this.frames.seen >= this.#knownHead) {
      // Not while catching up: a strict room would start to wait for this player again.
      inputs.topUp(this.frames.seen, steering.delay);
    }
  }
}
