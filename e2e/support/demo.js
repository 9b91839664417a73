// The demo as its players see it.
import assert from "node:assert/strict";
import { newPage } from "./browser.js";
import { runJar } from "./jar.js";
import { until } from "./until.js";

// Small, since without a GPU every pixel is drawn by the CPU that the gateway needs too.
const VIEWPORT = { width: 640, height: 360 };

export class DemoPage {
  /** The hashes that the panel has shown, by frame. */
  hashes = new Map();

  /** The page is closed with the test `t`, which fails if the page had a fault. */
  static async open(t, browser, { pageUrl }, query, contextOptions = { viewport: VIEWPORT }) {
    const demo = Object.assign(new DemoPage(), await newPage(browser, contextOptions));
    t.after(async () => {
      await demo.page.context().close();
      assert.deepEqual(demo.faults, []);
    });
    await demo.page.exposeFunction("noteHash", (frame, hash) => demo.hashes.set(frame, hash));
    await demo.page.addInitScript(() =>
      addEventListener("DOMContentLoaded", () => {
        const [frame, hash] = ["hash-frame", "hash"].map((id) => document.getElementById(id));
        new MutationObserver(() => globalThis.noteHash(Number(frame.textContent), hash.textContent)).observe(hash, {
          childList: true,
        });
      }),
    );
    await demo.page.goto(`${pageUrl}?${new URLSearchParams(query)}`);
    await demo.status("watch" in query ? "watching" : "playing");
    return demo;
  }

  status(state) {
    return this.page.waitForSelector(`#status[data-state="${state}"]`);
  }

  logged(text) {
    return this.page.locator("#log li", { hasText: text }).first().waitFor();
  }

  flip(id) {
    return this.page.locator(`#${id}`).evaluate((input) => input.click());
  }

  async number(id) {
    return parseInt(await this.page.textContent(`#${id}`));
  }

  /** Resolves to the players by slot, once there are that many. */
  players(count) {
    const read = (rows) =>
      rows.map((row) => {
        const [name, note, score] = [...row.children].map((cell) => cell.textContent);
        return { slot: Number(row.dataset.slot), name, note, score: Number(score) };
      });
    return until(`the panel lists ${count} players`, async () => {
      const players = await this.page.$$eval("#players li", read);
      return players.length === count && players.sort((a, b) => a.slot - b.slot);
    });
  }
}

/** Adds a Java bot over TCP. Like a page, it has `hashes`. */
export function startBot(t, { tcpUrl }, room) {
  const java = runJar("bots", "--url", tcpUrl, "--room", room, "--count", "1", "--hashes");
  t.after(() => java.stop());
  return {
    java,
    get hashes() {
      assert.ok(java.isRunning(), java.output);
      return new Map(
        [...java.output.matchAll(/frame (\d+) hash (\w{16})/g)].map(([, frame, hash]) => [Number(frame), hash]),
      );
    },
  };
}

/** Waits until all have a hash for two frames that are yet to come, and asserts that they agree. */
export async function assertSameHashes(...players) {
  const latest = Math.max(0, ...players.flatMap(({ hashes }) => [...hashes.keys()]));
  const frames = await until("all have hashed two more frames", () => {
    const common = [...players[0].hashes.keys()].filter(
      (f) => f > latest && players.every(({ hashes }) => hashes.has(f)),
    );
    return common.length >= 2 && common;
  });
  for (const frame of frames) {
    const hashes = players.map((player) => player.hashes.get(frame));
    assert.match(hashes[0], /^[0-9a-f]{16}$/);
    assert.equal(new Set(hashes).size, 1, `after frame ${frame}: ${hashes}`);
  }
}
