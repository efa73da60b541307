// Shows a refusal across the top of the page, and sounds a buzz.

import { byId, fill, fit, h } from "./dom.js";

const SHOWN = 6000; // ms

/** @type {AudioContext | undefined} */
let audio;
let timer = 0;
let refusedAt = 0; // the prompt at which the refusal on show was made

/**
 * @param {string} text
 * @param {number} [prompt] the table's prompt at the refusal; the page may not show it yet
 */
export function refuse(text, prompt = 0) {
  refusedAt = prompt;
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

/**
 * Hide a refusal from an earlier prompt. The table may have moved on by a physical button.
 * @param {number} prompt
 */
export function dismissBefore(prompt) {
  if (refusedAt < prompt) dismiss();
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
