// Ignores a press that cannot have been meant for the button that it landed on.
//
// The controller refuses double presses too. But it cannot detect a second press that lands on a
// sheet's next question, on the next prompt's cards or choices, or on Fold as a sheet closes.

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
 * @property {boolean} inKeys whether the button is one of the five keys
 * @property {number} [answeredAt] when the next prompt showed
 */

/** @type {Stroke | undefined} */
let stroke;
/** @type {Click | undefined} */
let lastAccepted;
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

/** Ignore touches briefly: the layout changed, so a finger on its way was aimed elsewhere. */
export function pauseTouches(ms = SETTLE) {
  settledAt = Math.max(settledAt, performance.now() + ms);
}

/** Ignore keys too: a sheet closed by itself, and a key meant for it could now mean Fold. */
export function pauseTouchesAndKeys(ms = SETTLE) {
  pauseTouches(ms);
  keysSettledAt = settledAt;
}

/** Note when the prompt changed after the last accepted click. */
export function notePromptChange() {
  if (lastAccepted) lastAccepted.answeredAt ??= performance.now();
}

/**
 * Why a click must be ignored, as the name of the text to show, or null if it is accepted.
 * @param {Element} button
 * @param {number} prompt the one that is showing now
 * @returns {"changed" | "doubled" | null}
 */
export function whyIgnored(button, prompt) {
  if (!stroke) return null;
  const within = (/** @type {string} */ part) => button.closest(part) !== null;
  const click = { stroke, button, inSheet: within("#sheet"), inKeys: within("#keys") };
  const doubled = lastAccepted && isRepeat(click, lastAccepted, prompt);
  lastStrokeAt = stroke.at;
  if (doubled) return "doubled";

  const unsettled = stroke.at < ("x" in stroke ? settledAt : keysSettledAt);
  if (stroke.prompt !== prompt || unsettled) return "changed";
  lastAccepted = click;
  return null;
}

/**
 * Whether a click is an accidental repeat of the last accepted one.
 * @param {Click} click
 * @param {Click} last
 * @param {number} prompt
 */
function isRepeat({ stroke, button, inSheet, inKeys }, last, prompt) {
  if (!samePlace(stroke, last.stroke)) return false;
  if (last.answeredAt !== undefined) {
    // A click is a repeat if it began before the new prompt showed, or too soon after for the
    // dealer to have read it. Only the five keys may be pressed that fast, as for several calls in
    // a row.
    if (stroke.prompt !== prompt && stroke.at < last.answeredAt) return true;
    if (stroke.at - last.answeredAt < SETTLE && !(inKeys && last.inKeys)) return true;
  }
  // Pressing the same button twice is deliberate, as in "100". Letter buttons are redrawn after
  // each press, so they never compare equal and are matched by class.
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
