// The demo's rules.
import assert from "node:assert/strict";
import { test } from "node:test";
import { DeterminismCheck, Entry, Frame } from "../src/index.js";
import { fromHex, toHex } from "../src/protocol/text.js";
import { Arena, DASH, REMATCH, RING_RADIUS, WINNING_SCORE } from "./support/arena.js";
import { testdata } from "./support/testdata.js";

const { seed, snapshot, runs } = testdata("arena.json");
const entryOf = (bytes) => new Entry(bytes[0], bytes[1], bytes.subarray(2));
const command = (slot, byte) => Entry.input(slot, Uint8Array.of(byte));

function duel() {
  const arena = Arena.create(seed);
  arena.step(DeterminismCheck.randomFrames(2, 1, 1, () => null)[0]);
  const step = (...entries) => arena.step(new Frame(arena.state.frames, entries));
  return { state: arena.state, step, ann: arena.state.pucks[0], bob: arena.state.pucks[1] };
}

test("the recorded match gives the recorded hashes, also from its snapshot on", () => {
  let arena = Arena.create(seed);
  for (const { frames, winner, hash } of runs) {
    for (const entries of frames) {
      const seq = arena.state.frames;
      arena.step(new Frame(seq, entries.split(" ").filter(Boolean).map(fromHex).map(entryOf)));
      if (seq !== snapshot.afterFrame) continue;
      assert.equal(toHex(arena.toBytes()), snapshot.hex);
      arena = Arena.fromBytes(fromHex(snapshot.hex));
    }
    assert.deepEqual([arena.state.winner, arena.stateHash()], [winner, hash]);
  }
  assert.ok(runs.some(({ winner }) => winner >= 0));
  assert.throws(() => Arena.fromBytes(fromHex(snapshot.hex).subarray(0, 99)), /cut short/);
});

test("any commands leave it deterministic, and within what 32 bits can square", () => {
  const frames = DeterminismCheck.randomFrames(8, 3000, 1, (slot, random) =>
    random.nextInt(8) ? null : Uint8Array.of(random.nextInt(22)),
  );
  assert.equal(
    DeterminismCheck.run(() => Arena.create(seed), frames),
    null,
  );
  const arena = Arena.create(seed);
  for (const frame of frames) {
    arena.step(frame);
    for (const { x, y } of arena.state.pucks) assert.ok(Number.isInteger(x + y) && Math.hypot(x, y) < 16_000);
  }
});

test("pushing a rival out of the ring scores three", () => {
  const { state, step, ann, bob } = duel();
  state.gems.fill({ x: -9000, y: 0 });
  Object.assign(ann, { x: RING_RADIUS - 4000 });
  Object.assign(bob, { x: RING_RADIUS - 2000 });
  step(command(0, DASH));
  for (let i = 0; i < 20; i++) step();
  assert.deepEqual([ann.score, ann.out, bob.out > 0], [3, 0, true]);
});

test("the last gem ends the game, which stands still until a rematch", () => {
  const { state, step, ann, bob } = duel();
  bob.score = WINNING_SCORE - 1;
  state.gems[0] = { x: bob.x, y: bob.y };
  step();
  const { x } = ann;
  step(command(0, 0), command(0, DASH));
  step();
  assert.deepEqual([state.winner, ann.x], [1, x]);
  step(command(0, REMATCH));
  assert.deepEqual([state.winner, bob.score], [-1, 0]);
});
