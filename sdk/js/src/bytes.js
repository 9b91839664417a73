/**
 * Returns a copy that the caller can no longer change.
 * @param {string} what For the error.
 * @param {ArrayBufferView | ArrayBuffer} value
 * @returns {Uint8Array}
 */
export function copyBytes(what, value) {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength).slice();
  if (value instanceof ArrayBuffer) return new Uint8Array(value.slice(0));
  throw new TypeError(`${what} must be bytes, such as a Uint8Array, not ${value === null ? "null" : typeof value}`);
}
