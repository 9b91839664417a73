import { decode } from "../protocol/decoder.js";
import { WireError } from "../protocol/wire.js";
import { WireReader } from "../protocol/wire-reader.js";

/** @import { ServerMessage } from "../protocol/messages.js" */

/**
 * Reads what a replay says of its match before the first frame. docs/replays.md explains each field.
 * @param {Uint8Array} bytes
 */
export function decodeHeader(bytes) {
  const from = new WireReader(bytes);
  const header = {
    match: from.str("match"),
    room: from.str("room"),
    profile: from.str("profile"),
    tickRateMilliHz: from.uint("tickRateMilliHz"),
    pacing: /** @type {import("../protocol/codes.js").Pacing} */ (from.bool("pacing") ? "FIXED" : "STRICT"),
    maxPlayers: from.u8("maxPlayers"),
    maxInputBytes: from.uint("maxInputBytes"),
    startedMs: int64(from, "started"),
    endedMs: int64(from, "ended"),
    spectatorDelayMs: from.uint("spectatorDelayMs"),
    frameBytes: int64(from, "frameBytes"),
    start: message(from, "START"),
    end: message(from, "END"),
    desyncs: from.list("desyncs", () => message(from, "DESYNC")),
  };
  if (header.tickRateMilliHz === 0 || header.frameBytes < 0) {
    throw new WireError("its header has a tick rate of 0 or a size below 0");
  }
  return header;
}

/** @param {WireReader} from @param {string} field Exact up to 2^53, which is far beyond any real one. */
function int64(from, field) {
  let value = (from.u8(field) << 24) >> 24;
  for (let i = 1; i < 8; i++) value = value * 256 + from.u8(field);
  return value;
}

/**
 * @template {ServerMessage["type"]} T
 * @param {WireReader} from @param {T} type
 */
function message(from, type) {
  const read = decode(from.bytes("message"));
  if (read.type !== type) throw new WireError("its header holds a message out of place");
  return /** @type {Extract<ServerMessage, {type: T}>} */ (read);
}
