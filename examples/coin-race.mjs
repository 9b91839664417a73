// Two players in one process race for coins on a ring of cells, then print what each has computed.
// With a gateway running and tickgate-client installed: node coin-race.mjs [tcp://localhost:7700]
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { join, SeededRandom, StateHasher } from "tickgate-client";

const CELLS = 8;
const FRAMES = 30;

/** The rules: integers only, randomness only from the seed, change only from frames. */
class Game {
  constructor(seed, seats) {
    this.random = new SeededRandom(seed);
    this.coin = this.random.nextInt(CELLS);
    this.runners = seats.map(() => ({ cell: 0, score: 0 }));
    this.moves = 0;
  }

  step(frame) {
    for (const { slot, payload } of frame.inputs) {
      const runner = this.runners[slot];
      runner.cell = (runner.cell + (payload[0] === 0 ? 1 : CELLS - 1)) % CELLS;
      this.moves++;
      if (runner.cell === this.coin) {
        runner.score++;
        this.coin = this.random.nextInt(CELLS);
      }
    }
  }

  stateHash() {
    const hasher = new StateHasher().addLong(this.random.state).addInt(this.coin);
    for (const { cell, score } of this.runners) hasher.addInt(cell).addInt(score);
    return hasher.hash;
  }
}

async function play(url, room, player) {
  const match = await join(url, { player, room });
  const game = new Game(match.seed, match.seats);
  match.ready();
  while (!match.isOver) {
    for (const frame of match.poll()) {
      game.step(frame);
      match.checksum(frame.seq, game.stateHash());
      if (frame.seq === FRAMES) {
        await match.close();
        return `${player}: ${game.runners[match.slot].score} coins, ${game.moves} moves in all, hash ${game.stateHash()}`;
      }
      match.send(Uint8Array.of(match.slot));
    }
    await sleep(16);
  }
  throw match.failure ?? new Error(`the match ended early: ${match.endReason}`);
}

const url = process.argv[2] ?? "tcp://localhost:7700";
const room = `race-${randomUUID()}`;
console.log((await Promise.all(["ann", "bob"].map((player) => play(url, room, player)))).join("\n"));
