// The public API in Node: all of ../index.js, over tcp://, tls://, ws:// and wss://.
import * as portable from "../join.js";
import { nodeSockets } from "./sockets.js";

export * from "../index.js";
export { nodeSockets };

/**
 * `ca` holds the PEM certificates to trust for tls:// and wss://, in place of Node's own.
 * @typedef {import("../join-options.js").JoinOptions & import("./sockets.js").TlsOptions} NodeJoinOptions
 */

/**
 * Joins a room and waits until its match starts. Rejects with a TickgateError if the server refuses
 * or cannot be reached, or the room never starts.
 * @param {string} url `tcp://host:port`, `tls://host:port`, `ws://host:port/ws` or `wss://host/ws`.
 * @param {NodeJoinOptions} options
 */
export function join(url, options) {
  return portable.join(url, withNodeDefaults(options));
}

/**
 * Begins to join and returns at once, for a game that shows a lobby.
 * @param {string} url As for `join`.
 * @param {NodeJoinOptions} options
 */
export function connect(url, options) {
  return portable.connect(url, withNodeDefaults(options));
}

/** @param {NodeJoinOptions} options */
function withNodeDefaults(options) {
  const { ca, ...rest } = options ?? {};
  return { ...rest, sockets: rest.sockets ?? nodeSockets({ ca }), storage: rest.storage ?? null };
}
