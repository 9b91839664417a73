// Who is at this page, and in which room. It is all in the address, so a reload changes nothing.

const MOODS = ["Bold", "Brisk", "Calm", "Deft", "Eager", "Jolly", "Keen", "Lucky", "Quick", "Sly", "Spry", "Witty"];
const ANIMALS = ["Crab", "Crow", "Fox", "Gecko", "Hare", "Lynx", "Mole", "Moth", "Newt", "Otter", "Owl", "Yak"];

const query = new URLSearchParams(location.search);
const pick = (/** @type {string[]} */ words) => words[Math.floor(Math.random() * words.length)];

export const newBotName = () => `Robo ${pick(ANIMALS)}`;

/** @param {string} key @param {string | null} value */
export function remember(key, value) {
  if (value === null) query.delete(key);
  else query.set(key, value);
  history.replaceState(null, "", `?${query}`);
}

if (!query.get("room")) {
  remember("room", crypto.getRandomValues(new Uint32Array(1))[0].toString(36));
  remember("bot", newBotName());
}
if (!query.get("name")) remember("name", `${pick(MOODS)} ${pick(ANIMALS)}`);

export const visitor = {
  room: query.get("room") ?? "",
  name: query.get("name") ?? "",
  isWatching: query.has("watch"),
  bot: query.get("bot"),
};

/** @param {boolean} toWatch */
export function invitation(toWatch) {
  return new URL(`?room=${encodeURIComponent(visitor.room)}${toWatch ? "&watch=1" : ""}`, location.href).href;
}
