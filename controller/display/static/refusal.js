// A refusal is shown across the top of the page, and heard.

import { byId, fill, fit, h } from "./dom.js";

const SHOWN = 6000; // ms

/** @type {AudioContext | undefined} */
let audio;
let timer = 0;

/** @param {string} text */
export function refuse(text) {
  const banner = fill(byId("refusal"), h("span.sign", "✕"), h("p", text));
  banner.hidden = false;
  banner.onclick = dismiss;
  fit(banner);
  clearTimeout(timer);
  timer = setTimeout(dismiss, SHOWN);
  buzz();
}

export function dismiss() {
  byId("refusal").hidden = true;
}

/** Two falling notes. */
function buzz() {
  audio ??= new AudioContext();
  audio.resume();
  const tone = new OscillatorNode(audio, { type: "square", frequency: 330 });
  tone.frequency.setValueAtTime(220, audio.currentTime + 0.1);
  tone.connect(new GainNode(audio, { gain: 0.08 })).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + 0.25);
}
