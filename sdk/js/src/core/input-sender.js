import { Entry } from "../protocol/frame.js";
import { MAX_PAYLOADS } from "../protocol/wire.js";

/** @import { Input, Welcome } from "../protocol/messages.js" */

const MAX_QUEUED_COMMANDS = 1024;

/**
 * Packs commands into numbered inputs, one per frame, and keeps each until it has appeared in a
 * frame or no longer can. It counts from frames received, so it needs no clock and no poll.
 */
export class InputSender {
  #welcome;
  #toServer;
  #onDropped;
  /** @type {Uint8Array[]} */
  #commands = [];
  /** @type {Input[]} */
  #unconfirmed = [];
  #nextSeq = 0;
  #resentOnThisLink = false;
  #sentOnThisLink = false;

  /**
   * @param {Welcome} welcome
   * @param {(input: Input) => void} toServer
   * @param {(command: Uint8Array) => void} onDropped
   */
  constructor(welcome, toServer, onDropped) {
    this.#welcome = welcome;
    this.#toServer = toServer;
    this.#onDropped = onDropped;
  }

  get queuedCommands() {
    return this.#commands.length;
  }

  get unconfirmedInputs() {
    return this.#unconfirmed.length;
  }

  /** @param {Uint8Array} command */
  queue(command) {
    if (this.#commands.length < MAX_QUEUED_COMMANDS) this.#commands.push(command);
    else this.#onDropped(command);
  }

  /** @param {Welcome} welcome */
  onWelcome(welcome) {
    this.#welcome = welcome;
    // Inputs without payloads are not kept, so their numbers are used again.
    const last = this.#unconfirmed[this.#unconfirmed.length - 1];
    this.#nextSeq = Math.max(welcome.nextInput, last ? last.seq + 1 : 0);
    this.#resentOnThisLink = false;
    this.#sentOnThisLink = false;
  }

  /** Sends again what the server has forgotten. It goes first on each connection. */
  resend() {
    if (this.#resentOnThisLink) return;
    this.#resentOnThisLink = true;
    for (const input of this.#unconfirmed) {
      if (input.seq >= this.#welcome.nextInput) this.#send(input);
    }
  }

  /**
   * Sends an input for each of the next `delay` frames that has none yet.
   * @param {number} openFrame @param {number} delay
   */
  topUp(openFrame, delay) {
    this.#nextSeq = Math.max(this.#nextSeq, openFrame);
    while (this.#nextSeq < openFrame + delay) this.#sendNext();
    // A duplicate, which says "loaded".
    if (!this.#sentOnThisLink) this.#send({ type: "INPUT", seq: this.#nextSeq - 1, payloads: [] });
  }

  /**
   * Sends all queued commands that the lead allows, before leaving.
   * @param {number} openFrame
   */
  sendLastCommands(openFrame) {
    this.#nextSeq = Math.max(this.#nextSeq, openFrame);
    while (this.#commands.length > 0 && this.#nextSeq <= openFrame + this.#welcome.maxInputLead) this.#sendNext();
  }

  /**
   * Takes every frame once, in order.
   * @param {import("../protocol/frame.js").Frame} frame
   */
  onFrame(frame) {
    if (this.#unconfirmed.length === 0) return;
    for (const entry of frame.entries) {
      if (entry.slot === this.#welcome.slot && entry.isInput) {
        const seq = entry.kind === Entry.INPUT ? frame.seq : entry.intendedSeq;
        this.#unconfirmed = this.#unconfirmed.filter((input) => input.seq !== seq);
      }
    }
    this.#dropUpTo(frame.seq - this.#welcome.lateWindow);
  }

  /** Call once the last frame has been seen. */
  dropUnconfirmed() {
    this.#dropUpTo(Infinity);
  }

  dropUnsent() {
    for (const command of this.#commands.splice(0)) this.#onDropped(command);
  }

  /** @param {number} seq */
  #dropUpTo(seq) {
    while (this.#unconfirmed.length > 0 && this.#unconfirmed[0].seq <= seq) {
      for (const command of this.#unconfirmed[0].payloads) this.#onDropped(command);
      this.#unconfirmed.shift();
    }
  }

  #sendNext() {
    let count = 0;
    let room = this.#welcome.maxInputBytes;
    while (count < Math.min(this.#commands.length, MAX_PAYLOADS) && this.#commands[count].length <= room) {
      room -= this.#commands[count++].length;
    }
    /** @type {Input} */
    const input = { type: "INPUT", seq: this.#nextSeq++, payloads: this.#commands.splice(0, count) };
    if (count > 0) this.#unconfirmed.push(input);
    this.#send(input);
  }

  /** @param {Input} input */
  #send(input) {
    this.#sentOnThisLink = true;
    this.#toServer(input);
  }
}
