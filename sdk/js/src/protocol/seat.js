import { WireReader } from "./wire-reader.js";
import { WireWriter } from "./wire-writer.js";

/**
 * A player's place in a match.
 * @typedef {object} Seat
 * @property {number} slot The number that the player's frame entries carry, from 0.
 * @property {string} player
 * @property {boolean} connected Whether the player was connected when this was written.
 * @property {Uint8Array} data The player's own settings, as given when joining.
 */

/** @param {Seat} seat */
export function encodeSeat(seat) {
  return new WireWriter().u8(seat.slot).str(seat.player).bool(seat.connected).bytes(seat.data).toBytes();
}

/**
 * @param {Uint8Array} bytes
 * @returns {Seat}
 */
export function decodeSeat(bytes) {
  const fields = new WireReader(bytes);
  return {
    slot: fields.u8("slot"),
    player: fields.str("player"),
    connected: fields.bool("connected"),
    data: fields.bytes("data"),
  };
}
