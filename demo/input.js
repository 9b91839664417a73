// Turns keys and touches into commands. Only changes are sent; the rules remember what is held.
import { headingOf } from "./geometry.js";
import { byId } from "./page.js";
import { COAST, DASH } from "./rules.js";

const KEYS = {
  left: ["ArrowLeft", "KeyA"],
  right: ["ArrowRight", "KeyD"],
  up: ["ArrowUp", "KeyW"],
  down: ["ArrowDown", "KeyS"],
};
const DEAD_ZONE_PX = 8;
const STICK_REACH_PX = 34;

/**
 * @param {(command: number) => void} send
 * @returns {() => void} Sends what is held once more, for after a gap in which commands went nowhere.
 */
export function listenToControls(send) {
  let steering = COAST;
  const steer = (/** @type {number} */ x, /** @type {number} */ y) => {
    const wanted = x || y ? headingOf(x, y) : COAST;
    if (wanted !== steering) send((steering = wanted));
  };
  listenToKeys(steer, () => send(DASH));
  for (const id of ["arena", "stick"]) listenToDrags(byId(id), steer);
  byId("dash").addEventListener("pointerdown", () => send(DASH));
  return () => send(steering);
}

/** @param {(x: number, y: number) => void} steer @param {() => void} dash */
function listenToKeys(steer, dash) {
  const held = new Set();
  const isHeld = (/** @type {string[]} */ codes) => Number(codes.some((code) => held.has(code)));
  const update = () => steer(isHeld(KEYS.right) - isHeld(KEYS.left), isHeld(KEYS.down) - isHeld(KEYS.up));
  addEventListener("keydown", (event) => {
    const focused = document.activeElement;
    if (event.ctrlKey || event.metaKey || event.altKey || focused?.matches("[type=text], [type=range], select")) return;
    if (event.code === "Space" && !focused?.matches("button, input")) {
      if (!event.repeat) dash();
    } else if (Object.values(KEYS).flat().includes(event.code)) {
      // Or else the next dash would flip the switch that was clicked last.
      if (focused instanceof HTMLElement) focused.blur();
      held.add(event.code);
      update();
    } else {
      return;
    }
    event.preventDefault();
  });
  addEventListener("keyup", (event) => held.delete(event.code) && update());
  addEventListener("blur", () => {
    held.clear();
    update();
  });
}

/** @param {HTMLElement} area @param {(x: number, y: number) => void} steer */
function listenToDrags(area, steer) {
  /** @type {PointerEvent | null} */
  let origin = null;
  const tilt = (/** @type {number} */ x, /** @type {number} */ y) => {
    const distance = Math.hypot(x, y);
    const scale = Math.min(1, STICK_REACH_PX / distance);
    byId("knob").style.translate = `${x * scale}px ${y * scale}px`;
    if (distance < DEAD_ZONE_PX) steer(0, 0);
    else steer(x, y);
  };
  area.addEventListener("pointerdown", (event) => {
    origin ??= event;
    area.setPointerCapture(event.pointerId);
  });
  area.addEventListener("pointermove", (event) => {
    if (event.pointerId === origin?.pointerId) tilt(event.clientX - origin.clientX, event.clientY - origin.clientY);
  });
  area.addEventListener("lostpointercapture", (event) => {
    if (event.pointerId !== origin?.pointerId) return;
    origin = null;
    tilt(0, 0);
  });
}
