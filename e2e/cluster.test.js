import assert from "node:assert/strict";
import { test } from "node:test";
import { startBalancer } from "./support/balancer.js";
import { startBrowser } from "./support/browser.js";
import { assertSameHashes, DemoPage } from "./support/demo.js";
import { startCluster } from "./support/gateway.js";
import { until } from "./support/until.js";

test("killing the node that owns the room leaves both pages playing with equal hashes", async (t) => {
  const nodes = await startCluster(3);
  const browser = await startBrowser();
  const route = [...nodes];
  const balancer = await startBalancer(route);
  const ownerAmong = (candidates) =>
    until("one node owns the room", async () => {
      const rooms = await Promise.all(candidates.map((node) => node.metric("tickgate_rooms", "running")));
      return candidates[rooms.indexOf(1)];
    });
  t.after(() => Promise.all([browser.close(), balancer.close(), ...nodes.map((node) => node.kill())]));

  await t.test("with one page connected to the owner, and one to another node", async (sub) => {
    const ann = await DemoPage.open(sub, browser, balancer, { room: "failover", name: "ann", bot: 1 });
    const owner = await ownerAmong(nodes);
    route.unshift(owner === nodes[0] ? nodes[1] : owner);
    const bob = await DemoPage.open(sub, browser, balancer, { room: "failover", name: "bob" });
    const seats = async (player) => (await player.players(3)).map(({ slot, name }) => [slot, name]);
    const before = await seats(bob);
    await assertSameHashes(ann, bob);

    await owner.kill();

    await ownerAmong(nodes.filter((node) => node !== owner));
    await assertSameHashes(ann, bob);
    for (const player of [ann, bob]) {
      await player.logged("Resumed from frame");
      await player.status("playing");
      assert.deepEqual(await seats(player), before);
    }
  });
});
