// All the network code that the game needs: join, run the frames, report hashes and the outcome, send
// commands. A replay goes through the same calls.
import { connect, Entry, replay } from "tickgate-client";
import { Arena } from "./rules.js";
import { NOBODY } from "./state.js";

const CHECKSUM_EVERY_FRAMES = 30;

/** One client: a match, and this client's own copy of the game. */
export class Client {
  /** @type {Arena | null} */
  arena = null;
  /** @type {import("./state.js").State["pucks"]} As they were a frame ago, for drawing in between. */
  previousPucks = [];
  /** @type {{seq: number, hash: string} | null} */
  lastHash = null;
  /** @type {number | null} The first frame that this client ran: above 0 if it began from a snapshot. */
  firstFrame = null;
  pausedBy = NOBODY;

  /** @param {import("tickgate-client").Match} match */
  constructor(match, isReplay = false) {
    this.match = match;
    this.isReplay = isReplay;
    match.ready();
  }

  /** @param {import("tickgate-client").JoinOptions} options */
  static join(options) {
    const url = new URL("ws", location.href.replace(/^http/, "ws")).href;
    return new Client(connect(url, { profile: "demo", snapshots: true, ...options }));
  }

  /** @param {ArrayBuffer} file */
  static async replay(file) {
    return new Client(await replay(file), true);
  }

  /**
   * Runs the frames that are due. Call it on every pass of the render loop.
   * @param {(arena: Arena) => void} afterFrame Not called for frames that rush by in a catch-up.
   */
  update(afterFrame) {
    const { match } = this;
    if (!this.arena && match.hasStarted) {
      this.arena = Arena.create(match.seed);
      match.useSnapshots(this.arena);
    }
    const frames = match.poll();
    const { arena } = this;
    if (!arena) return;
    if (frames.length > 0 || arena.state.frames > 0) this.firstFrame ??= arena.state.frames;
    for (const frame of frames) {
      this.previousPucks = arena.state.pucks.map((puck) => puck && { ...puck });
      arena.step(frame);
      this.pausedBy = frame.entries.find(({ kind }) => kind === Entry.PAUSED)?.slot ?? NOBODY;
      if (frame.seq % CHECKSUM_EVERY_FRAMES === 0) match.checksum(frame.seq, this.#hash(arena));
      if (frames.length < match.tickRate && !this.isCatchingUp) afterFrame(arena);
    }
    // Only the first report counts, and only that one is sent.
    if (arena.outcome !== null) match.report(arena.outcome);
    if (this.isReplay || match.state === "ENDED") this.#hash(arena);
  }

  get isCatchingUp() {
    return this.match.hasStarted && this.match.framesBehind > this.match.tickRate;
  }

  get isPlaying() {
    return this.match.hasStarted && this.match.state === "PLAYING" && !this.match.isSpectator;
  }

  /** @param {number} command */
  send(command) {
    if (this.isPlaying) this.match.send(Uint8Array.of(command));
  }

  togglePause() {
    if (!this.isPlaying) return;
    if (this.match.isPaused) this.match.resume();
    else this.match.pause();
  }

  /** @param {Arena} arena */
  #hash(arena) {
    this.lastHash = { seq: arena.state.frames - 1, hash: arena.stateHash() };
    return this.lastHash.hash;
  }
}
