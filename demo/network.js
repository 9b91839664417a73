// All the network code that the game needs: join, run the frames, report a hash, send commands.
import { connect } from "tickgate-client";
import { Arena } from "./rules.js";

const CHECKSUM_EVERY_FRAMES = 30;

/** One client: a match, and this client's own copy of the game. */
export class Client {
  /** @type {Arena | null} */
  arena = null;
  /** @type {import("./state.js").State["pucks"]} As they were a frame ago, for drawing in between. */
  previousPucks = [];
  /** @type {{seq: number, hash: string} | null} */
  lastChecksum = null;

  /** @param {import("tickgate-client").JoinOptions} options */
  constructor(options) {
    const url = new URL("ws", location.href.replace(/^http/, "ws")).href;
    this.match = connect(url, { profile: "demo", ...options });
    this.match.ready();
  }

  /**
   * Runs the frames that are due. Call it on every pass of the render loop.
   * @param {(arena: Arena) => void} afterFrame Not called for frames that rush by in a catch-up.
   */
  update(afterFrame) {
    const frames = this.match.poll();
    if (!this.match.hasStarted) return;
    const arena = (this.arena ??= Arena.create(this.match.seed));
    for (const frame of frames) {
      this.previousPucks = arena.state.pucks.map((puck) => puck && { ...puck });
      arena.step(frame);
      if (frame.seq % CHECKSUM_EVERY_FRAMES === 0) {
        this.lastChecksum = { seq: frame.seq, hash: arena.stateHash() };
        this.match.checksum(frame.seq, this.lastChecksum.hash);
      }
      if (frames.length < this.match.tickRate && !this.isCatchingUp) afterFrame(arena);
    }
  }

  get isCatchingUp() {
    return this.match.hasStarted && this.match.framesBehind > this.match.tickRate;
  }

  /** @param {number} command */
  send(command) {
    const { match } = this;
    if (match.hasStarted && match.state === "PLAYING" && !match.isSpectator) match.send(Uint8Array.of(command));
  }
}
