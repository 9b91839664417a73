import { Buffer } from "node:buffer";
import net from "node:net";
import tls from "node:tls";
import { MAX_UNSENT_BYTES, NOT_TAKING_BYTES } from "../platform.js";
import { speakWebSocket } from "./websocket.js";

/** @typedef {{ca?: string | Uint8Array | (string | Uint8Array)[]}} TlsOptions */

/** @type {Record<string, {encrypted: boolean, webSocketPort?: number}>} */
const SCHEMES = {
  "tcp:": { encrypted: false },
  "tls:": { encrypted: true },
  "ws:": { encrypted: false, webSocketPort: 80 },
  "wss:": { encrypted: true, webSocketPort: 443 },
};

/**
 * Returns the sockets that the SDK uses in Node, for wrapping in your own.
 * @param {TlsOptions} [options]
 * @returns {import("../platform.js").Sockets}
 */
export function nodeSockets({ ca } = {}) {
  return {
    canOpen(address) {
      // In lower case only, which is how the core tells an encrypted address.
      if (!/^(tcp|tls|wss?):\/\//.test(address) || !URL.canParse(address)) return false;
      const url = new URL(address);
      return url.hostname !== "" && (url.port !== "" || SCHEMES[url.protocol].webSocketPort !== undefined);
    },
    open(address, events) {
      const url = new URL(address);
      const { encrypted, webSocketPort } = SCHEMES[url.protocol];
      const target = { host: url.hostname.replace(/^\[|\]$/g, ""), port: Number(url.port || webSocketPort) };
      const stream = encrypted ? connectTls(target, ca) : net.connect(target);
      const open = (/** @type {import("../platform.js").SocketEvents} */ to) => adapt(stream, encrypted, to);
      return webSocketPort ? speakWebSocket(url, open, events) : open(events);
    },
  };
}

/** @param {{host: string, port: number}} target @param {TlsOptions["ca"]} ca */
function connectTls(target, ca) {
  return tls.connect({
    ...target,
    servername: net.isIP(target.host) ? undefined : target.host,
    ca: ca && [ca].flat().map((pem) => (typeof pem === "string" ? pem : Buffer.from(pem))),
    rejectUnauthorized: true,
  });
}

/**
 * @param {net.Socket} stream @param {boolean} encrypted @param {import("../platform.js").SocketEvents} events
 * @returns {import("../platform.js").Socket}
 */
function adapt(stream, encrypted, events) {
  let cause = "the server closed the connection";
  stream.setNoDelay(true);
  stream.on(encrypted ? "secureConnect" : "connect", () => events.onOpen());
  stream.on("data", (bytes) => events.onBytes(/** @type {Uint8Array} */ (bytes)));
  // A name with several addresses fails with a code and no message.
  stream.on("error", (/** @type {NodeJS.ErrnoException} */ error) => (cause = error.message || String(error.code)));
  stream.on("close", () => events.onClose(cause, stream instanceof tls.TLSSocket && !!stream.authorizationError));
  return {
    send(bytes) {
      if (stream.writableLength > MAX_UNSENT_BYTES) stream.destroy(new Error(NOT_TAKING_BYTES));
      else stream.write(bytes);
    },
    close: () => void stream.destroy(),
  };
}
