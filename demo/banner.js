// The message over the ring, for whenever there is more to say than the game itself shows.
import { byId, setText } from "./page.js";
import { NOBODY } from "./state.js";

/** @param {string} title Empty hides the banner. */
export function showBanner(title, detail = "", action = "") {
  byId("banner").hidden = !title;
  byId("banner-action").hidden = !action;
  setText("banner-title", title);
  setText("banner-detail", detail);
  setText("banner-action", action);
}

/** @param {import("./network.js").Client} client */
export function showBannerFor({ match, arena, isCatchingUp }) {
  if (match.isOver) {
    const reason = match.endReason?.toLowerCase().replaceAll("_", " ");
    showBanner(
      match.failure ? "Not in the match" : "The match is over",
      match.failure?.message ?? reason,
      "Join again",
    );
  } else if (match.state === "RECONNECTING") {
    showBanner("Reconnecting", "The others play on, and your seat is held.");
  } else if (!arena) {
    showBanner("Joining");
  } else if (isCatchingUp) {
    const { frames } = arena.state;
    showBanner("Catching up", `Frame ${frames} of ${frames + match.framesBehind}`);
  } else if (arena.state.winner !== NOBODY) {
    const winner = arena.state.pucks[arena.state.winner];
    const title = arena.state.winner === match.slot ? "You win" : winner ? `${winner.name} wins` : "Game over";
    showBanner(title);
  } else {
    showBanner("");
  }
}
