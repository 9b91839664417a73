// The shapes of the messages. docs/protocol.md explains each field.

/** @import { Entry } from "./frame.js" */
/** @import { Seat } from "./seat.js" */

/**
 * @typedef {{type: "HELLO", room: string, profile: string, player: string, spectator: boolean,
 *   key: Uint8Array, ticket: string, match: string, fromFrame: number, data: Uint8Array, tail: Tail}} Hello
 * @typedef {{count: number, crc: number}} Tail
 * @typedef {{type: "INPUT", seq: number, payloads: Uint8Array[]}} Input
 * @typedef {{type: "RESEND", from: number, count: number}} Resend
 * @typedef {{type: "CHECKSUM", seq: number, hash: Uint8Array}} Checksum
 * @typedef {{type: "LEAVE"}} Leave
 * @typedef {{type: "PING", data: Uint8Array}} Ping
 * @typedef {{type: "PONG", data: Uint8Array}} Pong
 * @typedef {Hello | Input | Resend | Checksum | Leave | Ping | Pong} ClientMessage
 */

/**
 * @typedef {{type: "WELCOME", match: string, room: string, slot: number, nextInput: number, head: number,
 *   tickRateMilliHz: number, pacing: import("./codes.js").Pacing, maxPlayers: number, maxInputBytes: number,
 *   maxInputLead: number, lateWindow: number, idleTimeoutMs: number, reconnectWindowMs: number,
 *   player: string}} Welcome
 * @typedef {{type: "ROSTER", seats: Seat[]}} Roster
 * @typedef {{type: "START", seed: Uint8Array, data: Uint8Array, seats: Seat[]}} Start
 * @typedef {{type: "FRAME", seq: number, entries: Entry[]}} FrameMessage
 * @typedef {{type: "TIMING", head: number, marginMs: number}} Timing
 * @typedef {{type: "DESYNC", seq: number, hashes: {slot: number, hash: Uint8Array}[]}} HashMismatch
 * @typedef {{type: "MOVE", url: string}} Move
 * @typedef {{type: "END", frames: number, reason: number}} End
 * @typedef {{type: "ERROR", code: number, retry: boolean, text: string}} Refusal
 * @typedef {{type: "unknown"}} Unknown
 * @typedef {Welcome | Roster | Start | FrameMessage | Timing | HashMismatch | Move | End | Refusal | Ping
 *   | Pong | Unknown} ServerMessage
 */

export const TYPES = Object.freeze({
  HELLO: 0x01,
  INPUT: 0x02,
  RESEND: 0x03,
  CHECKSUM: 0x04,
  LEAVE: 0x05,
  PING: 0x20,
  PONG: 0x21,
  WELCOME: 0x41,
  ROSTER: 0x42,
  START: 0x43,
  FRAME: 0x44,
  TIMING: 0x45,
  DESYNC: 0x46,
  MOVE: 0x47,
  END: 0x48,
  ERROR: 0x49,
});
