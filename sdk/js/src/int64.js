/** A 64-bit integer that wraps like Java's long, in two halves: BigInt is slow, and some hosts lack it. */
export class Int64 {
  /** @param {number} high @param {number} low */
  constructor(high, low) {
    this.high = high | 0;
    this.low = low | 0;
  }

  /** @param {number} high @param {number} low */
  add(high, low) {
    const sum = (this.low >>> 0) + (low >>> 0);
    this.high = (this.high + high + (sum > 0xffffffff ? 1 : 0)) | 0;
    this.low = sum | 0;
    return this;
  }

  /** @param {number} high @param {number} low */
  multiply(high, low) {
    // By 16 bits of one factor at a time, so that no product outgrows the 53 bits that are exact.
    const lower = (this.low & 0xffff) * (low >>> 0);
    const upper = (this.low >>> 16) * (low >>> 0) + Math.floor(lower / 0x10000);
    this.high = (Math.floor(upper / 0x10000) + Math.imul(this.high, low) + Math.imul(this.low, high)) | 0;
    this.low = Math.imul(this.low, low);
    return this;
  }

  /**
   * Does `x ^= x >>> bits`.
   * @param {number} bits From 1 to 31.
   */
  xorShift(bits) {
    this.low ^= (this.low >>> bits) | (this.high << (32 - bits));
    this.high ^= this.high >>> bits;
    return this;
  }

  toHex() {
    return [this.high, this.low].map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
  }

  /**
   * @param {string} what For the error.
   * @param {string | number} value 16 hexadecimal digits, or a whole number.
   */
  static of(what, value) {
    if (typeof value === "number" && Number.isSafeInteger(value)) {
      return new Int64(Math.floor(value / 0x100000000), value);
    }
    if (typeof value === "string" && /^[0-9a-f]{16}$/i.test(value)) {
      return new Int64(parseInt(value.slice(0, 8), 16), parseInt(value.slice(8), 16));
    }
    throw new RangeError(`${what} must be 16 hexadecimal digits or a whole number, not ${value}`);
  }
}
