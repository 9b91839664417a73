import { encodeUtf8 } from "./text.js";

/** Writes the protocol's primitive types. */
export class WireWriter {
  // Engines keep a typed array up to this size on their own heap, where it is cheap.
  #bytes = new Uint8Array(64);
  #size = 0;

  get size() {
    return this.#size;
  }

  /** @param {number} value */
  u8(value) {
    this.#reserve(1);
    this.#bytes[this.#size++] = value;
    return this;
  }

  /** @param {boolean} value */
  bool(value) {
    return this.u8(value ? 1 : 0);
  }

  /** @param {number} value */
  uint(value) {
    for (; value >= 0x80; value >>>= 7) this.u8(value | 0x80);
    return this.u8(value);
  }

  /** @param {number} value */
  sint(value) {
    return this.uint((value << 1) ^ (value >> 31));
  }

  /** @param {Uint8Array} bytes */
  raw(bytes) {
    this.#reserve(bytes.length);
    this.#bytes.set(bytes, this.#size);
    this.#size += bytes.length;
    return this;
  }

  /** @param {Uint8Array} bytes */
  bytes(bytes) {
    return this.uint(bytes.length).raw(bytes);
  }

  /** @param {string} text */
  str(text) {
    return this.bytes(encodeUtf8(text));
  }

  /**
   * @template T
   * @param {readonly T[]} items
   * @param {(item: T) => unknown} writeItem
   */
  list(items, writeItem) {
    this.uint(items.length);
    for (const item of items) writeItem(item);
    return this;
  }

  /** @returns {Uint8Array} */
  toBytes() {
    return this.#bytes.slice(0, this.#size);
  }

  /** Returns the bytes behind their length. */
  toMessage() {
    return new WireWriter().bytes(this.toBytes()).toBytes();
  }

  /** @param {number} count */
  #reserve(count) {
    if (this.#size + count > this.#bytes.length) {
      const larger = new Uint8Array(Math.max(this.#size + count, 2 * this.#size));
      larger.set(this.#bytes);
      this.#bytes = larger;
    }
  }
}
