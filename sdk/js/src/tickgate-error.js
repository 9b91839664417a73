/** A match could not be joined or could not go on, or a replay cannot be read. The message says why. */
export class TickgateError extends Error {
  /** @param {import("./protocol/codes.js").ErrorCode | null} code @param {string} text */
  constructor(code, text) {
    super(code ? `${code}: ${text}` : text);
    this.name = "TickgateError";
    /** @readonly The server's code; null if the server refused nothing, as when it was not reached. */
    this.code = code;
  }
}
