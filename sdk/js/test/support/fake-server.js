// Sockets that a test answers, and storage.
import { setTimeout as sleep } from "node:timers/promises";
import { decodeFromClient, encodeFromServer, start, welcome } from "./server-codec.js";

export const ADDRESS = "ws://gateway/ws";

/** Calls back from inside `open` and `send`, which the SDK has to put up with. */
export function fakeServer(answerHello = () => [welcome(), start()]) {
  const server = {
    received: [],
    hellos: () => server.sent("HELLO"),
    sent: (wanted) => server.received.filter(({ type }) => type === wanted),
    canOpen: () => true,
    open(url, events) {
      server.tell = (...messages) => messages.forEach((message) => events.onBytes(encodeFromServer(message)));
      server.cut = () => events.onClose("cut");
      events.onOpen();
      return {
        send(bytes) {
          for (const message of decodeFromClient(bytes)) {
            server.received.push(message);
            if (message.type === "HELLO") server.tell(...answerHello(message));
            if (message.type === "LEAVE") events.onClose("closed");
          }
        },
        close() {},
      };
    },
  };
  return server;
}

export function fakeStorage() {
  const items = new Map();
  return {
    items,
    getItem: (k) => items.get(k),
    setItem: (k, v) => items.set(k, v),
    removeItem: (k) => items.delete(k),
  };
}

/** Lets the SDK's timers and the fake sockets run until `probe` gives something. */
export async function until(probe) {
  for (let tries = 0; tries < 10_000; tries++) {
    const value = probe();
    if (value) return value;
    await sleep(2);
  }
  throw new Error(`gave up waiting for ${probe}`);
}
