import { MAX_UINT_BYTES, WireError } from "./wire.js";
import { WireReader } from "./wire-reader.js";

/** Cuts a byte stream into messages. A claimed length costs no memory until its bytes have come. */
export class MessageSplitter {
  #maxMessageBytes;
  /** @type {Uint8Array} */
  #buffer = new Uint8Array(0);
  #start = 0;
  #end = 0;

  /** @param {number} maxMessageBytes */
  constructor(maxMessageBytes) {
    this.#maxMessageBytes = maxMessageBytes;
  }

  /** @param {Uint8Array} bytes */
  append(bytes) {
    if (this.#end + bytes.length > this.#buffer.length) {
      const held = this.#end - this.#start;
      const larger = new Uint8Array(Math.max(held + bytes.length, 2 * held));
      larger.set(this.#buffer.subarray(this.#start, this.#end));
      this.#buffer = larger;
      this.#start = 0;
      this.#end = held;
    }
    this.#buffer.set(bytes, this.#end);
    this.#end += bytes.length;
  }

  /**
   * Returns the next whole message without its length, or null if it has not all come yet.
   * @returns {Uint8Array | null}
   */
  next() {
    if (!this.#holdsLength()) return null;
    const header = new WireReader(this.#buffer.subarray(this.#start, this.#end));
    const length = header.uint("length");
    if (length > this.#maxMessageBytes) {
      throw new WireError(`a message of ${length} bytes is over the limit of ${this.#maxMessageBytes}`);
    }
    if (length > header.remaining) return null;
    this.#start = this.#end - header.remaining + length;
    return this.#buffer.slice(this.#start - length, this.#start);
  }

  #holdsLength() {
    for (let i = this.#start; i < this.#end; i++) {
      if (this.#buffer[i] < 0x80 || i - this.#start === MAX_UINT_BYTES - 1) return true;
    }
    return false;
  }
}
