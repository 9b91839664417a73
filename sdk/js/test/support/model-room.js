import assert from "node:assert/strict";
import { crc32 } from "../../src/protocol/crc32.js";
import { Entry } from "../../src/protocol/frame.js";
import { WireReader } from "../../src/protocol/wire-reader.js";
import { decodeFromClient, encodeFromServer, frame, refusal, REPLACED, start, welcome } from "./server-codec.js";

const MAX_INPUT_LEAD_MS = 2000;
const MAX_CATCH_UP_MS = 200;
const TIMING_INTERVAL_MS = 500;
const INPUTS_PER_FRAME = 8;
const MESSAGE_BURST = 2000;

/**
 * One room of two seats after docs/protocol.md, as far as the scenarios need it: no stall budget and
 * no seat that expires. A client's mistake fails the test. The Java SDK's run of the same scenarios,
 * against the real server, is what keeps this model honest.
 */
export class ModelRoom {
  frames = [];
  #time;
  #profile;
  #periodMs;
  #seats = [];
  #hashes = new Map();
  #encoded = [];
  #originMs = null;
  #openedMs = 0;
  #wakeMs = null;
  #end = null;

  constructor(time, profile) {
    this.#time = time;
    this.#profile = profile;
    this.#periodMs = 1000 / profile.tickRate;
    this.lateWindow = Math.ceil(profile.lateInputWindowMs / this.#periodMs);
    this.maxInputLead = Math.ceil(MAX_INPUT_LEAD_MS / this.#periodMs);
    time.every(TIMING_INTERVAL_MS, () => this.#reportMargins());
    time.every(5000, () => this.#tellAll({ type: "PING", data: new Uint8Array(0) }));
  }

  accept(pipe) {
    let seat;
    let allowance = MESSAGE_BURST;
    let lastMs = this.#time.nowMs;
    pipe.server.onEof = () => seat?.pipe === pipe && (seat.pipe = null);
    pipe.server.onBytes = (bytes) => {
      for (const message of decodeFromClient(bytes)) {
        allowance = Math.min(MESSAGE_BURST, allowance + this.#time.nowMs - lastMs) - 1;
        lastMs = this.#time.nowMs;
        assert.ok(allowance >= 0, "the client keeps to the rate limit");
        if (!seat) seat = this.#admit(message, pipe);
        else if (seat.pipe === pipe) this.#onMessage(seat, message);
      }
      this.#sealDue();
    };
  }

  end(reason) {
    this.#end = { type: "END", frames: this.frames.length, reason };
    this.#seats.forEach((seat) => this.#dismiss(seat, this.#end));
  }

  #admit(hello, pipe) {
    const { fromFrame, tail, player } = hello;
    assert.ok(fromFrame <= this.frames.length);
    const proven = this.#encoded.slice(fromFrame - tail.count, fromFrame);
    assert.equal(tail.crc, crc32(proven.map((bytes) => new WireReader(bytes).bytes())));
    let seat = this.#seats.find((held) => held.player === player);
    const isNew = !seat;
    if (isNew) {
      seat = {
        slot: this.#seats.length,
        player,
        connected: true,
        data: hello.data,
        nextInput: 0,
        leastMarginMs: Infinity,
      };
      this.#seats.push(seat);
    }
    this.#dismiss(seat, refusal(REPLACED));
    Object.assign(seat, { pipe, inputs: [], lastSeq: seat.nextInput - 1, isLoaded: false });
    const { tickRate, pacing, maxInputBytes, reconnectWindowMs } = this.#profile;
    const { lateWindow, maxInputLead } = this;
    const own = {
      slot: seat.slot,
      nextInput: seat.nextInput,
      head: this.frames.length,
      tickRateMilliHz: tickRate * 1000,
    };
    this.#tell(
      seat,
      welcome({ ...own, pacing: pacing.toUpperCase(), maxInputBytes, reconnectWindowMs, lateWindow, maxInputLead }),
    );
    if (this.#seats.length < 2) this.#tell(seat, { type: "ROSTER", seats: this.#seats });
    else if (isNew) this.#tellAll(start(this.#seats));
    else this.#tell(seat, start(this.#seats));
    this.#sendFrames(seat, fromFrame, Infinity);
    if (this.#end) this.#dismiss(seat, this.#end);
    return seat;
  }

  #onMessage(seat, message) {
    if (message.type === "PING") this.#tell(seat, { type: "PONG", data: message.data });
    if (message.type === "INPUT") this.#onInput(seat, message);
    if (message.type === "RESEND") this.#sendFrames(seat, message.from, message.count);
    if (message.type === "CHECKSUM") this.#onChecksum(seat, message);
    if (message.type === "LEAVE") {
      Object.assign(seat, { isLeaving: true, isAwaited: false });
      this.#dismiss(seat);
    }
  }

  #onInput(seat, input) {
    assert.ok(input.seq <= this.frames.length + this.maxInputLead, "the input is within the lead");
    assert.ok(input.payloads.reduce((size, payload) => size + payload.length, 0) <= this.#profile.maxInputBytes);
    seat.isLoaded = true;
    if (input.seq <= seat.lastSeq) return;
    seat.lastSeq = input.seq;
    if (input.seq >= this.frames.length) Object.assign(seat, { isAwaited: true });
    if (input.payloads.length > 0) seat.inputs.push(input);
    if (this.#originMs !== null) {
      seat.leastMarginMs = Math.min(seat.leastMarginMs, this.#dueMs(input.seq) - this.#time.nowMs);
    }
  }

  #onChecksum({ slot }, { seq, hash }) {
    const first = this.#hashes?.get(seq);
    if (first && String(first.hash) !== String(hash)) {
      this.#tellAll({ type: "DESYNC", seq, hashes: [first, { slot, hash }] });
      this.#hashes = null;
    }
    this.#hashes?.set(seq, { slot, hash });
  }

  #dueMs(seq) {
    return this.#originMs + seq * this.#periodMs;
  }

  #sealDue() {
    const { nowMs } = this.#time;
    if (this.#seats.length === 2 && this.#seats.every((seat) => seat.isLoaded)) this.#originMs ??= nowMs;
    while (this.#originMs !== null && !this.#end) {
      const seq = this.frames.length;
      const isStrict = this.#profile.pacing === "strict";
      const late = this.#seats.filter((seat) => isStrict && seat.isAwaited && seat.lastSeq < seq);
      const sealMs = Math.max(this.#dueMs(seq), this.#openedMs) + (late.length > 0 ? this.#profile.inputTimeoutMs : 0);
      if (nowMs < sealMs) {
        if (this.#wakeMs !== sealMs) this.#time.at((this.#wakeMs = sealMs), () => this.#sealDue());
        return;
      }
      late.forEach((seat) => (seat.isAwaited = false));
      this.#originMs += Math.max(0, nowMs - this.#dueMs(seq) - MAX_CATCH_UP_MS);
      this.#openedMs = nowMs;
      this.frames.push(frame(seq, ...this.#seats.flatMap((seat) => this.#takeEntries(seat, seq))));
      this.#encoded.push(encodeFromServer(this.frames[seq]));
      this.#seats.forEach((seat) => this.#sendFrames(seat, seq, 1));
    }
  }

  #takeEntries(seat, seq) {
    const entries = seq === 0 ? [Entry.joined(seat)] : [];
    seat.inputs = seat.inputs.filter((input) => input.seq >= seq - this.lateWindow);
    for (let taken = 0; taken < INPUTS_PER_FRAME && seat.inputs[0]?.seq <= seq; taken++) {
      const input = seat.inputs.shift();
      seat.nextInput = input.seq + 1;
      for (const payload of input.payloads) {
        entries.push(
          input.seq === seq ? Entry.input(seat.slot, payload) : Entry.lateInput(seat.slot, input.seq, payload),
        );
      }
    }
    if (seat.isLeaving && seat.inputs.length === 0) {
      seat.isLeaving = false;
      entries.push(Entry.left(seat.slot, "LEFT"));
    }
    return entries;
  }

  #reportMargins() {
    for (const seat of this.#seats.filter(({ leastMarginMs }) => leastMarginMs !== Infinity)) {
      this.#tell(seat, { type: "TIMING", head: this.frames.length, marginMs: Math.floor(seat.leastMarginMs) });
      seat.leastMarginMs = Infinity;
    }
  }

  #sendFrames({ pipe }, from, count) {
    this.#encoded.slice(from, from + count).forEach((bytes) => pipe?.write(pipe.client, bytes));
  }

  #tell({ pipe }, message) {
    pipe?.write(pipe.client, encodeFromServer(message));
  }

  #tellAll(message) {
    this.#seats.forEach((seat) => this.#tell(seat, message));
  }

  #dismiss(seat, lastMessage) {
    if (lastMessage) this.#tell(seat, lastMessage);
    seat.pipe?.hangUp(seat.pipe.server);
    seat.pipe = null;
  }
}
