// Prints testdata/arena.json. Run it after a change to the demo's rules, then bring the ports in line.
import { Entry, Frame } from "../../src/index.js";
import { toHex } from "../../src/protocol/text.js";
import { Arena, botCommands, REMATCH } from "./arena.js";

const SEED = "8102030405060708";
const seated = (slot, player) => Entry.joined({ slot, player, connected: true, data: new Uint8Array(0) });
const EVENTS = {
  0: [seated(0, "ann"), seated(1, "安🎲"), seated(2, "cy")],
  50: [Entry.input(0, Uint8Array.of(200)), Entry.input(1, Uint8Array.of(1, 2)), Entry.input(7, Uint8Array.of(3))],
  60: [Entry.input(0, Uint8Array.of(REMATCH)), new Entry(99, Entry.SERVER_SLOT, Uint8Array.of(1))],
  100: [3, 4, 5, 6, 7].map((slot) => seated(slot, `p${slot}`)),
  200: [Entry.disconnected(1), Entry.lateInput(2, 190, Uint8Array.of(5))],
  260: [Entry.reconnected(1)],
  400: [4, 5, 6, 7].map((slot) => Entry.left(slot, "LEFT")),
};

const arena = Arena.create(SEED);
const rows = [];
let wonAt = Infinity;
let snapshot;
for (let seq = 0; seq <= Math.min(wonAt + 120, 10_000); seq++) {
  const entries = [...(EVENTS[seq] ?? []), ...(seq === wonAt + 60 ? [Entry.input(0, Uint8Array.of(REMATCH))] : [])];
  arena.state.pucks.forEach((puck, slot) => {
    if (puck?.connected) {
      entries.push(...botCommands(arena.state, slot).map((c) => Entry.input(slot, Uint8Array.of(c))));
    }
  });
  arena.step(new Frame(seq, entries));
  if (arena.state.winner >= 0) wonAt = Math.min(wonAt, seq);
  if (seq === 300) snapshot = { afterFrame: seq, hex: toHex(arena.toBytes()) };
  if (seq % 30 === 0) rows.push({ frames: [] });
  rows.at(-1).frames.push(entries.map(({ kind, slot, body }) => toHex(Uint8Array.of(kind, slot, ...body))).join(" "));
  Object.assign(rows.at(-1), { winner: arena.state.winner, hash: arena.stateHash() });
}

const about =
  "Frames from 0 on, in runs, each with the winner and hash after it. An entry is its kind, slot and body in hex.";
console.log(`{\n  "about": "${about}",\n  "seed": "${SEED}",\n  "snapshot": ${JSON.stringify(snapshot)},\n  "runs": [`);
console.log(`${rows.map((row) => `    ${JSON.stringify(row)}`).join(",\n")}\n  ]\n}`);
