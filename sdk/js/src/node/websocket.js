// A WebSocket client (RFC 6455), since Node 20 has none. The protocol above it is a stream of bytes,
// so payloads are passed on as they come and no message is ever held whole.
import { Buffer } from "node:buffer";
import { createHash, randomBytes } from "node:crypto";

/** @import { Socket, SocketEvents } from "../platform.js" */

const ACCEPT_SUFFIX = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
const MAX_ANSWER_BYTES = 16 << 10;
const MAX_CONTROL_BYTES = 125;
const OPCODE = { CONTINUATION: 0, BINARY: 2, CLOSE: 8, PING: 9, PONG: 10 };
const FINAL = 0x80;
const MASKED = 0x80;

/**
 * @param {URL} url
 * @param {(events: SocketEvents) => Socket} openStream
 * @param {SocketEvents} events
 * @returns {Socket}
 */
export function speakWebSocket(url, openStream, events) {
  const key = randomBytes(16).toString("base64");
  /** @type {Buffer} */
  let held = Buffer.alloc(0);
  let payloadLeft = 0;
  /** @type {"upgrading" | "open" | "closed"} */
  let state = "upgrading";

  const stream = openStream({
    onOpen: () => stream.send(upgradeRequest(url, key)),
    onBytes(bytes) {
      if (state === "closed") return;
      held = Buffer.concat([held, bytes]);
      if (state === "upgrading") readAnswer();
      while (state === "open" && held.length > 0 && (payloadLeft > 0 ? readPayload() : readHeader()));
    },
    onClose: fail,
  });

  /** @param {string} cause */
  function fail(cause, isDistrusted = false) {
    if (state === "closed") return;
    close();
    events.onClose(cause, isDistrusted);
  }

  function close() {
    if (state === "open") stream.send(frameOf(OPCODE.CLOSE, new Uint8Array(0)));
    state = "closed";
    stream.close();
  }

  /** @param {number} count */
  function take(count) {
    const taken = held.subarray(0, count);
    held = held.subarray(count);
    return taken;
  }

  function readAnswer() {
    const end = held.indexOf("\r\n\r\n");
    if (end < 0) return held.length > MAX_ANSWER_BYTES ? fail("the answer to the upgrade has no end") : undefined;
    const fault = answerFault(take(end + 4).toString("latin1"), key);
    if (fault) return fail(fault);
    state = "open";
    events.onOpen();
  }

  function readPayload() {
    const bytes = take(payloadLeft);
    payloadLeft -= bytes.length;
    events.onBytes(bytes);
    return true;
  }

  /** Returns false if more bytes are needed. */
  function readHeader() {
    const short = held[1] & 0x7f;
    const headerSize = short === 127 ? 10 : short === 126 ? 4 : 2;
    if (held.length < headerSize) return false;
    const size = short === 127 ? Number(held.readBigUInt64BE(2)) : short === 126 ? held.readUInt16BE(2) : short;
    // With the reserved bits, so that a frame that has one set is refused.
    const opcode = held[0] & ~FINAL;
    const isData = opcode === OPCODE.BINARY || opcode === OPCODE.CONTINUATION;
    if (held[1] & MASKED || !Object.values(OPCODE).includes(opcode) || (!isData && size > MAX_CONTROL_BYTES)) {
      fail("the server sent a WebSocket frame that Tickgate never sends");
    } else if (isData) {
      take(headerSize);
      payloadLeft = size;
    } else {
      if (held.length < headerSize + size) return false;
      const payload = take(headerSize + size).subarray(headerSize);
      if (opcode === OPCODE.PING) stream.send(frameOf(OPCODE.PONG, payload));
      if (opcode === OPCODE.CLOSE) fail("the server closed the connection");
    }
    return true;
  }

  return { send: (bytes) => stream.send(frameOf(OPCODE.BINARY, bytes)), close };
}

/** @param {URL} url @param {string} key */
function upgradeRequest(url, key) {
  const lines = [
    `GET ${url.pathname}${url.search} HTTP/1.1`,
    `Host: ${url.host}`,
    "Upgrade: websocket",
    "Connection: Upgrade",
    `Sec-WebSocket-Key: ${key}`,
    "Sec-WebSocket-Version: 13",
  ];
  return Buffer.from(`${lines.join("\r\n")}\r\n\r\n`);
}

/** @param {string} answer @param {string} key */
function answerFault(answer, key) {
  if (!/^HTTP\/1\.1 101\b/.test(answer)) {
    return `the upgrade to WebSocket was answered with ${JSON.stringify(answer.split("\r\n")[0].slice(0, 80))}`;
  }
  const expected = createHash("sha1").update(`${key}${ACCEPT_SUFFIX}`).digest("base64");
  return /^sec-websocket-accept:\s*(\S+)/im.exec(answer)?.[1] === expected ? null : "Sec-WebSocket-Accept is wrong";
}

/** @param {number} opcode @param {Uint8Array} payload */
function frameOf(opcode, payload) {
  const size = payload.length;
  const header = Buffer.alloc(size < 126 ? 2 : size <= 0xffff ? 4 : 10);
  header[0] = FINAL | opcode;
  header[1] = MASKED | (size < 126 ? size : size <= 0xffff ? 126 : 127);
  if (header.length === 4) header.writeUInt16BE(size, 2);
  if (header.length === 10) header.writeUInt32BE(size, 6);
  const mask = randomBytes(4);
  return Buffer.concat([header, mask, payload.map((byte, i) => byte ^ mask[i & 3])]);
}
