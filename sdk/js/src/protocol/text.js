// Bytes as text and back, without TextEncoder or btoa, which mini-game hosts lack.

const BASE64URL = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

/** @param {string} text */
export function isWellFormed(text) {
  return Array.from(text).every((symbol) => !isLoneSurrogate(symbol));
}

/**
 * A lone surrogate becomes "?", as in Java.
 * @param {string} text
 */
export function encodeUtf8(text) {
  const bytes = [];
  for (const symbol of text) {
    const code = isLoneSurrogate(symbol) ? 0x3f : (symbol.codePointAt(0) ?? 0);
    const following = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    bytes.push([0, 0xc0, 0xe0, 0xf0][following] | (code >> (6 * following)));
    for (let i = following - 1; i >= 0; i--) bytes.push(0x80 | ((code >> (6 * i)) & 0x3f));
  }
  return Uint8Array.from(bytes);
}

/**
 * Returns null unless the bytes are valid UTF-8.
 * @param {Uint8Array} bytes
 */
export function decodeUtf8(bytes) {
  try {
    // The language's own decoder, which refuses overlong forms and surrogates.
    return decodeURIComponent(toHex(bytes).replace(/../g, "%$&"));
  } catch {
    return null;
  }
}

/** @param {Uint8Array} bytes */
export function toHex(bytes) {
  let hex = "";
  for (const byte of bytes) hex += (byte + 0x100).toString(16).slice(1);
  return hex;
}

/**
 * Returns null unless the text is pairs of hexadecimal digits.
 * @param {string} hex
 */
export function fromHex(hex) {
  if (!/^([0-9a-f]{2})*$/i.test(hex)) return null;
  return new Uint8Array(hex.length / 2).map((_, i) => parseInt(hex.slice(2 * i, 2 * i + 2), 16));
}

/** @param {Uint8Array} bytes */
export function toBase64Url(bytes) {
  let text = "";
  for (let bit = 0; bit < 8 * bytes.length; bit += 6) {
    const pair = (bytes[bit >> 3] << 8) | (bytes[(bit >> 3) + 1] ?? 0);
    text += BASE64URL[(pair >> (10 - (bit & 7))) & 0x3f];
  }
  return text;
}

/**
 * Returns null unless the text is unpadded base64url.
 * @param {string} text
 */
export function fromBase64Url(text) {
  if (!/^[\w-]*$/.test(text) || text.length % 4 === 1) return null;
  return new Uint8Array((6 * text.length) >> 3).map((_, i) => {
    const digit = Math.floor((8 * i) / 6);
    const pair = (BASE64URL.indexOf(text[digit]) << 6) | BASE64URL.indexOf(text[digit + 1]);
    return pair >> (4 - ((8 * i) % 6));
  });
}

/** @param {string} symbol */
function isLoneSurrogate(symbol) {
  return symbol.length === 1 && symbol >= "\ud800" && symbol <= "\udfff";
}

/**
 * As `decodeUtf8`, with U+FFFD in place of whatever is not UTF-8.
 * @param {Uint8Array} bytes
 */
export function decodeUtf8Leniently(bytes) {
  const sequence = /[cd].[89ab].|e.([89ab].){2}|f.([89ab].){3}|../g;
  return decodeUtf8(bytes) ?? toHex(bytes).replace(sequence, (hex) => decodeUtf8(fromHex(hex) ?? bytes) ?? "\ufffd");
}
