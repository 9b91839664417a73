import assert from "node:assert/strict";
import { test } from "node:test";
import { DeterminismCheck, SeededRandom, StateHasher } from "../src/index.js";
import { Int64 } from "../src/int64.js";
import { fromHex } from "../src/protocol/text.js";
import { testdata } from "./support/testdata.js";

const vectors = testdata("determinism.json");

for (const { seed, ints, bounded, booleans, state } of vectors.random) {
  test(`the generator seeded ${seed} gives the shared values`, () => {
    const random = new SeededRandom(seed);
    assert.deepEqual(
      ints.map(() => random.nextInt()),
      ints,
    );
    assert.deepEqual(
      bounded.map(([bound]) => [bound, random.nextInt(bound)]),
      bounded,
    );
    assert.deepEqual(
      booleans.map(() => random.nextBoolean()),
      booleans,
    );
    assert.equal(random.state, state);
    assert.equal(new SeededRandom(state).nextInt(), random.nextInt());
  });
}

for (const { values, hash } of vectors.hasher) {
  test(`the hasher gives the shared value for ${JSON.stringify(values)}`, () => {
    const hasher = new StateHasher();
    for (const [kind, value] of values) {
      hasher[`add${kind[0].toUpperCase()}${kind.slice(1)}`](kind === "bytes" ? fromHex(value) : value);
    }
    assert.equal(hasher.hash, hash);
  });
}

test("64-bit sums and products agree with BigInt", () => {
  const random = new SeededRandom(-1);
  const half = () => [0, -1, 0x7fffffff, -0x80000000, random.nextInt(), random.nextInt()][random.nextInt(6)];
  const big = (value) => BigInt(`0x${value.toHex()}`);
  for (let i = 0; i < 5000; i++) {
    const [a, b] = [new Int64(half(), half()), new Int64(half(), half())];
    assert.equal(big(new Int64(a.high, a.low).add(b.high, b.low)), BigInt.asUintN(64, big(a) + big(b)));
    assert.equal(big(new Int64(a.high, a.low).multiply(b.high, b.low)), BigInt.asUintN(64, big(a) * big(b)));
  }
  assert.equal(new SeededRandom(-2).state, "fffffffffffffffe");
});

test("values that would differ between SDKs are refused", () => {
  assert.throws(() => new StateHasher().addInt(0.5), /whole number of 32 bits, not 0.5/);
  assert.throws(() => new StateHasher().addInt(2 ** 32), RangeError);
  assert.throws(() => new StateHasher().addBytes(Int32Array.of(256)), /Uint8Array/);
  assert.throws(() => new SeededRandom("abc"), /16 hexadecimal digits/);
  assert.throws(() => new SeededRandom(1).nextInt(0), /bound/);
});

const frames = DeterminismCheck.randomFrames(2, 100, 1, (slot, random) => Uint8Array.of(random.nextInt(4)));

function gameThatAdds(extra, first = 0) {
  let total = first;
  return {
    step: (frame) => (total += frame.inputs[1].payload[0] + extra(frame)),
    stateHash: () => new StateHasher().addInt(total).hash,
  };
}

test("the check passes a game that depends on its frames alone", () => {
  assert.deepEqual(
    frames[0].entries.filter((e) => !e.isInput).map((e) => e.seat.player),
    ["player0", "player1"],
  );
  assert.equal(
    DeterminismCheck.run(() => gameThatAdds(() => 0), frames),
    null,
  );
});

test("the check names the frame at which shared state leaks in", () => {
  let shared = 0;
  assert.equal(DeterminismCheck.run(() => gameThatAdds(({ seq }) => (seq === 42 ? shared++ : 0)), frames).seq, 42);
  assert.equal(DeterminismCheck.run(() => gameThatAdds(() => 0, shared++), frames).seq, -1);
});
