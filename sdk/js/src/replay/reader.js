import { decode } from "../protocol/decoder.js";
import { Frame } from "../protocol/frame.js";
import { TYPES } from "../protocol/messages.js";
import { encodeUtf8 } from "../protocol/text.js";
import { MAX_SERVER_MESSAGE_BYTES, MAX_UINT_BYTES, WireError } from "../protocol/wire.js";
import { WireReader } from "../protocol/wire-reader.js";
import { badReplay, cutShort, damaged } from "./faults.js";
import { gunzip } from "./gunzip.js";
import { decodeHeader } from "./header.js";

const MAGIC = "TGREPLAY";
const VERSION = 1;
const MAX_HEADER_BYTES = 1 << 20;
// Several times what 64 seats can put in a frame. An entry takes far more memory than bytes.
const MAX_ENTRIES = 65_536;

const tooLong = () => damaged("it inflates to more than it may hold");

/** Reads a replay frame by frame, holding one at a time, and inflating no more than a limit. */
export class ReplayReader {
  #pieces;
  /** @type {Uint8Array} */
  #piece = new Uint8Array(0);
  #position = 0;
  #bytesLeft = MAX_HEADER_BYTES;
  #nextSeq = 0;

  /** @param {Uint8Array} file @param {number} maxBytes */
  constructor(file, maxBytes) {
    checkPreamble(file);
    this.#pieces = gunzip(file.subarray(MAGIC.length + 1));
    this.header = explained(() => decodeHeader(this.#record()));
    const { frameBytes } = this.header;
    if (frameBytes > maxBytes) {
      throw badReplay(`the replay inflates to ${frameBytes} bytes, which is over the limit of ${maxBytes}`);
    }
    this.#bytesLeft = frameBytes;
  }

  /** Returns null after the last frame, and only once the file's checksum has been found right. */
  next() {
    if (this.#nextSeq < this.header.end.frames) return explained(() => this.#frame(this.#record()));
    if (this.#hasMore()) throw tooLong();
    if (this.#bytesLeft > 0) throw damaged("its frames are shorter than its header says");
    return null;
  }

  /** @param {Uint8Array} body */
  #frame(body) {
    const start = new WireReader(body);
    const isNext = start.u8("type") === TYPES.FRAME && start.uint("seq") === this.#nextSeq;
    const message = isNext && start.uint("entries") <= MAX_ENTRIES ? decode(body) : null;
    if (message?.type !== "FRAME") throw damaged(`frame ${this.#nextSeq} is not where it should be`);
    return new Frame(this.#nextSeq++, message.entries);
  }

  #record() {
    const prefix = [];
    do prefix.push(this.#read(1)[0]);
    while (prefix.length < MAX_UINT_BYTES && prefix[prefix.length - 1] >= 0x80);
    const length = new WireReader(Uint8Array.from(prefix)).uint("length");
    this.#bytesLeft -= prefix.length + length;
    if (this.#bytesLeft < 0 || length > MAX_SERVER_MESSAGE_BYTES) throw tooLong();
    return this.#read(length);
  }

  /** @param {number} count */
  #read(count) {
    const bytes = new Uint8Array(count);
    for (let i = 0; i < count; i++) {
      if (!this.#hasMore()) throw cutShort();
      bytes[i] = this.#piece[this.#position++];
    }
    return bytes;
  }

  #hasMore() {
    while (this.#position === this.#piece.length) {
      const { done, value } = this.#pieces.next();
      if (done) return false;
      this.#piece = value;
      this.#position = 0;
    }
    return true;
  }
}

/** @param {Uint8Array} file */
function checkPreamble(file) {
  if (encodeUtf8(MAGIC).some((byte, i) => i < file.length && file[i] !== byte)) {
    throw badReplay(`this is not a Tickgate replay: it does not begin with ${MAGIC}`);
  }
  if (file.length <= MAGIC.length) throw cutShort();
  if (file[MAGIC.length] !== VERSION) {
    throw badReplay(`the replay has format ${file[MAGIC.length]}, and this release reads only ${VERSION}`);
  }
}

/**
 * @template T
 * @param {() => T} read
 */
function explained(read) {
  try {
    return read();
  } catch (error) {
    throw error instanceof WireError ? damaged(error.message) : error;
  }
}
