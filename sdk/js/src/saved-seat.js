// What it takes to get a seat back, as text. The format is the Java SDK's; see docs/java-sdk.md.
import { fromBase64Url, toBase64Url } from "./protocol/text.js";
import { MAX_KEY_BYTES, MIN_KEY_BYTES, WireError } from "./protocol/wire.js";
import { WireReader } from "./protocol/wire-reader.js";
import { WireWriter } from "./protocol/wire-writer.js";

/** @typedef {{match: string, player: string, spectator: boolean, key: Uint8Array}} SavedSeat */

const PREFIX = "seat1.";

/** @param {SavedSeat} seat */
export function formatSeat({ match, player, spectator, key }) {
  return PREFIX + toBase64Url(new WireWriter().str(match).str(player).bool(spectator).bytes(key).toBytes());
}

/**
 * @param {string} text
 * @returns {SavedSeat}
 */
export function parseSeat(text) {
  const trimmed = text.trim();
  if (!trimmed.startsWith(PREFIX)) throw new RangeError("this is not a seat that match.savedSeat gave");
  const fields = new WireReader(fromBase64Url(trimmed.slice(PREFIX.length)) ?? new Uint8Array(0));
  try {
    return {
      match: fields.str("match"),
      player: fields.str("player"),
      spectator: fields.bool("role"),
      key: fields.bytes("key", MIN_KEY_BYTES, MAX_KEY_BYTES),
    };
  } catch (error) {
    throw error instanceof WireError ? new RangeError("the saved seat is cut short or damaged") : error;
  }
}
