// The demo's rules.
import assert from "node:assert/strict";
import { test } from "node:test";
import { DeterminismCheck, Entry, Frame } from "../src/index.js";
import { fromHex, toHex } from "../src/protocol/text.js";
import { Arena, DASH, RING_RADIUS, WINNING_SCORE } from "./support/arena.js";
import { testdata } from "./support/testdata.js";

const { seed, snapshot, runs, outcome, nonsense } = testdata("arena.json");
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
      assert.equal(toHex(arena.save()), snapshot.hex);
      arena = Arena.create("0000000000000000");
      arena.restore(fromHex(snapshot.hex));
    }
    assert.deepEqual([arena.state.winner, arena.stateHash()], [winner, hash]);
  }
  assert.equal(arena.outcome, outcome);
});

test("nonsense is refused, and changes nothing", () => {
  const arena = Arena.create(seed);
  for (const { hex, error } of nonsense) assert.throws(() => arena.restore(fromHex(hex)), { message: error });
  assert.deepEqual(arena.save(), Arena.create(seed).save());
});

test("server inputs, pauses and unknown entries change nothing", () => {
  const [plain, noisy] = [duel(), duel()];
  plain.step();
  noisy.step(
    Entry.resumed(0),
    command(Entry.SERVER_SLOT, DASH),
    new Entry(99, 0, Uint8Array.of(DASH)),
    Entry.paused(1),
  );
  assert.deepEqual(noisy.state, plain.state);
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
    arena.restore(arena.save());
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

test("the last gem ends the game, which then stands still whoever leaves", () => {
  const { state, step, ann, bob } = duel();
  bob.score = WINNING_SCORE - 1;
  state.gems[0] = { x: bob.x, y: bob.y };
  step();
  const { x } = ann;
  step(command(0, 0), command(0, DASH));
  step();
  assert.deepEqual([state.winner, ann.x], [1, x]);
  step(Entry.left(1, "LEFT"));
  assert.equal(state.pucks[1], bob);
});
