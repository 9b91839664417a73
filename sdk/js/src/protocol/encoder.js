import { TYPES } from "./messages.js";
import { VERSION } from "./wire.js";
import { WireWriter } from "./wire-writer.js";

/**
 * Returns the whole message, its length included.
 * @param {import("./messages.js").ClientMessage} message
 */
export function encode(message) {
  const out = new WireWriter().u8(TYPES[message.type]);
  switch (message.type) {
    case "HELLO":
      out.uint(VERSION).str(message.room).str(message.profile).str(message.player);
      out.bool(message.spectator).bytes(message.key).str(message.ticket).str(message.match);
      out.uint(message.fromFrame).bytes(message.data);
      if (message.tail.count > 0) {
        const { count, crc } = message.tail;
        out.uint(count).bytes(Uint8Array.of(crc >>> 24, crc >>> 16, crc >>> 8, crc));
      }
      break;
    case "INPUT":
      out.uint(message.seq).list(message.payloads, (payload) => out.bytes(payload));
      break;
    case "RESEND":
      out.uint(message.from).uint(message.count);
      break;
    case "CHECKSUM":
      out.uint(message.seq).bytes(message.hash);
      break;
    case "PING":
    case "PONG":
      out.bytes(message.data);
      break;
    case "LEAVE":
      break;
  }
  return out.toMessage();
}
