// Stops a press that cannot have been meant for the button that it landed on.
//
// The controller refuses doubled presses for itself, but it cannot see one that falls on a sheet's
// next question, on the next prompt's cards or choices, or through a closing sheet onto Fold.

const BOUNCE = 250; // ms within which a press in the same place is the same press
const SETTLE = 500; // ms that a dealer needs to see that the screen has changed
const FINGERTIP = 32; // px

/**
 * A finger or a key coming down.
 * @typedef {{ at: number, prompt: number | undefined }} Moment
 * @typedef {Moment & ({ key: string } | { x: number, y: number })} Stroke
 *
 * @typedef {object} Click
 * @property {Stroke} stroke
 * @property {Element} button
 * @property {boolean} inSheet
 * @property {boolean} inKeys on one of the five keys
 * @property {number} [answeredAt] when the next prompt showed
 */

/** @type {Stroke | undefined} */
let stroke;
/** @type {Click | undefined} */
let lastCounted;
let lastStrokeAt = -Infinity;
let settledAt = -Infinity;
let keysSettledAt = -Infinity;

/** @param {() => number | undefined} prompt gives the prompt that is showing */
export function watchStrokes(prompt) {
  const first = { capture: true };
  addEventListener(
    "pointerdown",
    ({ timeStamp, x, y }) => {
      stroke = { at: timeStamp, prompt: prompt(), x, y };
    },
    first,
  );
  addEventListener(
    "keydown",
    ({ timeStamp, code }) => {
      stroke = { at: timeStamp, prompt: prompt(), key: code };
    },
    first,
  );
}

/** The 52 cards have come or gone, so a finger on its way down was aimed at something else. */
export function unsettle() {
  settledAt = performance.now() + SETTLE;
}

/** A sheet has closed by itself, so a key that was meant for a tile must not be taken for Fold. */
export function interrupt() {
  unsettle();
  keysSettledAt = settledAt;
}

/** A new prompt is showing. */
export function movedOn() {
  if (lastCounted) lastCounted.answeredAt ??= performance.now();
}

/**
 * Why a click must not count, as the name of the text that says so, or null if it counts.
 * @param {Element} button
 * @param {number} prompt the one that is showing now
 * @returns {"changed" | "doubled" | null}
 */
export function objection(button, prompt) {
  if (!stroke) return null;
  const within = (/** @type {string} */ part) => button.closest(part) !== null;
  const click = { stroke, button, inSheet: within("#sheet"), inKeys: within("#keys") };
  const doubled = lastCounted && doubles(click, lastCounted, prompt);
  lastStrokeAt = stroke.at;
  if (doubled) return "doubled";

  const unsettled = stroke.at < ("x" in stroke ? settledAt : keysSettledAt);
  if (stroke.prompt !== prompt || unsettled) return "changed";
  lastCounted = click;
  return null;
}

/**
 * Whether a click is the last one over again.
 * @param {Click} click
 * @param {Click} last
 * @param {number} prompt
 */
function doubles({ stroke, button, inSheet, inKeys }, last, prompt) {
  if (!samePlace(stroke, last.stroke)) return false;
  if (last.answeredAt !== undefined) {
    // It came down before the first was answered, or too soon after to have seen the answer.
    // Only the five keys are meant to be pressed blind, as for one call after another.
    if (stroke.prompt !== prompt && stroke.at < last.answeredAt) return true;
    if (stroke.at - last.answeredAt < SETTLE && !(inKeys && last.inKeys)) return true;
  }
  // One button twice is meant, as in "100". Letters are drawn anew after each, so they differ.
  if (button === last.button || last.button.matches(".letter")) return false;
  if (button.matches(".skips") && stroke.at - last.stroke.at < SETTLE) return true;
  const bounced = stroke.at - lastStrokeAt < BOUNCE;
  return (inSheet || last.inSheet) && (bounced || stroke.at < settledAt);
}

/**
 * @param {Stroke} one
 * @param {Stroke} other
 */
function samePlace(one, other) {
  if ("key" in one) return "key" in other && one.key === other.key;
  return "x" in other && Math.hypot(one.x - other.x, one.y - other.y) < FINGERTIP;
}
