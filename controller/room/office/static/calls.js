// Calls for the floor: a red bar on every tab, the window's title and, if it is wanted, a chime.

/** @import { Tile } from "../wire.js" */

import { byId, h, redraw } from "/static/dom.js";
import { tableName } from "./parts.js";

const CHIME_EVERY = 10_000; // ms, for as long as a table waits

/** @type {AudioContext | null} */
let speaker = null;
/** @type {string[]} */
let calling = [];

/** @param {Tile[]} tables */
export function showCalls(tables) {
  const calls = tables.flatMap(({ name, call }) => (call ? [{ name, ...call }] : []));
  const isNew = calls.some(({ name }) => !calling.includes(name));
  calling = calls.map(({ name }) => name);
  document.title = calls.length ? `FLOOR: ${calling.join(", ")}` : "Doorcard office";
  if (isNew) chime();

  const banner = byId("calls");
  banner.hidden = !calls.length;
  redraw(
    banner,
    calls.map(({ name, why, doubt }) => [name, why, doubt]),
    () => [
      h("h2", h("span.sign", "!"), "Floor"),
      h(
        "ul",
        calls.map(({ name, why, doubt }) =>
          h("li", h("b", tableName(name)), h("span", why, doubt && h("em", doubt)), h("time")),
        ),
      ),
    ],
  );
  // The times are updated separately, so that a screen reader announces each call only once.
  for (const [i, time] of banner.querySelectorAll("time").entries()) {
    time.ariaHidden = "true";
    time.textContent = calls[i].waited;
  }
}

function chime() {
  if (!speaker) return;
  for (const [i, frequency] of [880, 660].entries()) {
    const start = speaker.currentTime + 0.35 * i;
    const tone = new OscillatorNode(speaker, { frequency });
    const volume = new GainNode(speaker);
    volume.gain.setValueAtTime(0.4, start).exponentialRampToValueAtTime(0.001, start + 0.9);
    tone.connect(volume).connect(speaker.destination);
    tone.start(start);
    tone.stop(start + 0.9);
  }
}

setInterval(() => calling.length && chime(), CHIME_EVERY);

// The chime needs a button, since a browser makes no sound until somebody presses something.
const toggle = byId("chime");
toggle.onclick = () => {
  speaker?.close();
  speaker = speaker ? null : new AudioContext();
  toggle.ariaPressed = String(Boolean(speaker));
  toggle.textContent = speaker ? "Chime is on" : "Chime is off";
  chime();
};
