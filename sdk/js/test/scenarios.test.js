import assert from "node:assert/strict";
import { test } from "node:test";
import { Scenario } from "./support/scenario.js";
import { testdata } from "./support/testdata.js";

for (const scenario of testdata("scenarios.json").scenarios) {
  test(scenario.name, () => new Scenario(scenario).run(scenario.steps));
}

test("a hidden tab, whose timers fire once a minute, keeps its seat and holds up nobody", () => {
  const scenario = new Scenario({ profile: { tickRate: 30 } });
  scenario.people.bob.app.timerGridMs = 60_000;
  scenario.run([
    ["polling", "bob", false],
    ["wait", 300_000],
    ["expect", "ann", "frames", 8995, 9001],
    ["expect", "bob", "connections", 1],
  ]);
});

for (let seed = 1; seed <= 40; seed++) {
  test(`under the faults of seed ${seed}, each command lands once or is reported, and play goes on`, () => {
    const choose = (...choices) => choices[(seed >> 1) % choices.length];
    const profile = { tickRate: choose(10, 20, 30, 60), pacing: seed % 2 ? "strict" : "fixed" };
    const scenario = new Scenario({ profile: { ...profile, lateInputWindowMs: choose(0, 300, 5000) } }, seed);
    const upTo = (bound) => scenario.random.nextInt(bound);
    const faults = [
      () => ["reset"],
      () => ["cut"],
      () => ["reconnect"],
      () => ["stallUp", upTo(6000)],
      () => ["stallDown", upTo(6000)],
      () => ["delay", upTo(200), upTo(150)],
      () => ["offline", upTo(3) === 0],
      () => ["polling", upTo(3) > 0],
      () => ["send", upTo(200)],
    ];
    for (let step = 0; step < 400; step++) {
      const who = upTo(2) ? "ann" : "bob";
      const [verb, ...values] = upTo(10) === 0 ? faults[upTo(faults.length)]() : ["send", upTo(3)];
      scenario.run([
        [verb, who, ...values],
        ["wait", 50],
      ]);
    }
    for (const who of ["ann", "bob"]) {
      scenario.run([
        ["offline", who, false],
        ["polling", who, true],
        ["delay", who, 1, 0],
      ]);
    }
    scenario.run([
      ["wait", 30_000],
      ["mark", "ann"],
      ["wait", 2000],
    ]);

    scenario.run([["expect", "ann", "frames", 2 * profile.tickRate - 2, 2 * profile.tickRate + 2]]);
    for (const person of Object.values(scenario.people)) {
      scenario.run([
        ["expect", person.name, "state", "PLAYING"],
        ["expect", person.name, "framesBehind", 0, 5],
      ]);
      const fates = [...scenario.landed(person), ...scenario.dropped(person)].sort((a, b) => a - b);
      assert.deepEqual(fates, [...Array(person.sent).keys()]);
      person.app.frames.forEach((frame) => assert.deepEqual(frame.entries, scenario.room.frames[frame.seq].entries));
    }
  });
}
