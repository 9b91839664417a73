// Wires the parts together, and runs the render loop.
import { BadNetwork } from "./bad-network.js";
import { showBanner, showBannerFor } from "./banner.js";
import { botCommands } from "./bot.js";
import { View } from "./draw.js";
import { listenToControls } from "./input.js";
import { Client } from "./network.js";
import { byId, inputById, setText } from "./page.js";
import { log, showPanel } from "./panel.js";
import { listenForFiles, ReplayBar } from "./replay-bar.js";
import { WINNING_SCORE } from "./rules.js";
import { NOBODY } from "./state.js";
import { invitation, newBotName, newName, update, visitor } from "./visitor.js";

const network = new BadNetwork();
const view = new View();
const replayBar = new ReplayBar();
/** @type {Client | null} */
let me = null;
/** @type {Client | null} It has its own connection and its own copy of the game, like any player. */
let bot = null;
const resendControls = listenToControls((command) => me?.send(command));

function enter() {
  const { name, room, isWatching } = visitor;
  replayBar.steer(null);
  inputById("name").value = name;
  inputById("corrupt").checked = false;
  byId("hash-box").classList.remove("desynced");
  try {
    me = Client.join({ ...(isWatching ? { spectator: name } : { player: name }), room, sockets: network });
  } catch (error) {
    me = null;
    showBanner("Cannot join", messageOf(error));
    return;
  }
  const { match } = me;
  /** @type {number | null} */
  let lostAt = null;
  match.onState((state) => {
    if (state === "RECONNECTING") {
      lostAt = me?.arena?.state.frames ?? 0;
      log(`Connection lost at frame ${lostAt}`, "warning");
    } else if (state === "PLAYING") {
      log(lostAt === null ? `Joined room ${room}` : `Resumed from frame ${lostAt}`, "good");
      resendControls();
    }
  });
  match.onDropped(resendControls);
  match.onDeclined((why) => log(`Declined: ${why}`, "warning"));
  match.onDesync(showDesync);
  // A bot that has heard of the end may still have frames to run, but it is done with that match.
  if (!bot || bot.match.isOver || bot.match.endReason) seatBot();
}

/** @param {() => Promise<ArrayBuffer>} read */
async function openReplay(read) {
  try {
    const client = await Client.replay(await read());
    const leaving = [me, bot];
    [me, bot] = [client, null];
    leaving.forEach((each) => each?.match.close());
    client.match.onDesync(showDesync);
    byId("hash-box").classList.remove("desynced");
    replayBar.steer(client.match);
    log(`Replay of room ${client.match.room}`, "good");
  } catch (error) {
    log(`Cannot play that file: ${messageOf(error)}`, "bad");
    byId("log").scrollIntoView({ block: "nearest" });
  }
}

/** @param {import("tickgate-client").Desync} desync */
function showDesync({ seq }) {
  log(`Desync: the games differ after frame ${seq}`, "bad");
  byId("hash-box").classList.add("desynced");
}

/** @param {unknown} error */
function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

function seatBot() {
  bot?.match.close();
  bot = visitor.bot && me ? Client.join({ player: visitor.bot, room: visitor.room }) : null;
  const match = bot?.match;
  // The player's own listener tells of a desync.
  match?.onDesync(() => {});
  match?.onState((state) => state === "FAILED" && log(`The bot is out: ${match.failure?.message}`, "warning"));
}

function render() {
  requestAnimationFrame(render);
  const [player, helper] = [me, bot];
  helper?.update(({ state }) => botCommands(state, helper.match.slot).forEach((command) => helper.send(command)));
  if (!player) return;
  replayBar.update();
  player.update(({ state }) => view.effects.observe(player.previousPucks, state.pucks));
  const ownSlot = player.arena ? player.match.slot : NOBODY;
  view.draw(player.arena?.state, player.previousPucks, player.match.alpha, ownSlot);
  showPanel(player, ownSlot);
  showBannerFor(player);
}

/** @param {string} id @param {(isOn: boolean) => void} onFlip */
function onSwitch(id, onFlip) {
  inputById(id).addEventListener("change", () => onFlip(inputById(id).checked));
}

onSwitch("lag", (isOn) => (network.isLagging = isOn));
onSwitch("cut", (isOn) => network.setCut(isOn));
onSwitch("bot", (isOn) => {
  update({ bot: isOn ? newBotName() : null });
  seatBot();
});
onSwitch("corrupt", (isOn) => {
  if (isOn && me?.arena) {
    // What a bug would do: a change that came from no frame.
    me.arena.state.random = me.arena.stateHash();
    me.arena.state.gems[0] = { x: 0, y: 0 };
    log("Moved a gem, on this page only", "warning");
  } else {
    log("Rebuilding the state", "good");
    me?.match.suspend();
    enter();
  }
});

byId("banner-action").addEventListener("click", () => {
  if (me && !me.match.isOver) return me.togglePause();
  if (me?.match.failure?.code === "SEAT_TAKEN") update({ name: newName() });
  enter();
});
byId("pause").addEventListener("click", () => {
  me?.togglePause();
  // Or else the next dash would press it again.
  byId("pause").blur();
});
byId("leave-replay").addEventListener("click", enter);
listenForFiles(openReplay);
inputById("name").addEventListener("change", async () => {
  update({ name: inputById("name").value.trim() || visitor.name });
  inputById("name").blur();
  await me?.match.close();
  enter();
});
for (const id of ["invite", "invite-watch"]) {
  const link = /** @type {HTMLAnchorElement} */ (byId(id));
  link.href = invitation(id === "invite-watch");
  link.addEventListener("click", (event) => {
    // Without HTTPS or localhost there is no clipboard, and the link simply opens.
    if (!navigator.clipboard) return;
    event.preventDefault();
    navigator.clipboard.writeText(link.href).then(
      () => log("Link copied. Open it in another window, or send it on", "good"),
      () => log(`The link is ${link.href}`, "warning"),
    );
  });
}

setText("goal", String(WINNING_SCORE));
inputById("bot").checked = visitor.bot !== null;
// The server ignores a spectator's hashes.
inputById("corrupt").disabled = visitor.isWatching;
document.body.classList.toggle("watching", visitor.isWatching);
enter();
render();
