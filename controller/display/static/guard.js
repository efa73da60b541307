// Stops a press that cannot have been meant for the button that it landed on.
//
// The controller refuses doubled presses for itself, but it cannot see one that falls on a sheet's
// next question, on the next prompt's cards, or through a closing sheet onto Fold.

const BOUNCE = 250; // ms within which a press in the same place is the same press
const SETTLE = 500; // ms that a dealer needs to see that the 52 cards have come or gone
const FINGERTIP = 32; // px

/**
 * A finger or a key coming down.
 * @typedef {{ at: number, prompt: number | undefined }} Moment
 * @typedef {Moment & ({ key: string } | { x: number, y: number })} Stroke
 */

/** @type {Stroke | undefined} */
let stroke;
/** @type {{ stroke: Stroke, button: Element, inSheet: boolean } | undefined} */
let lastCounted;
let lastStrokeAt = -Infinity;
let settledAt = -Infinity;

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

/**
 * Why a click must not count, as the name of the text that says so, or null if it counts.
 * @param {Element} button
 * @param {number} prompt the one that is showing now
 * @returns {"changed" | "doubled" | null}
 */
export function objection(button, prompt) {
  if (!stroke) return null;
  const inSheet = button.closest("#sheet") !== null;
  const bounced = stroke.at - lastStrokeAt < BOUNCE;
  const unsettled = stroke.at < settledAt;
  lastStrokeAt = stroke.at;

  if (lastCounted && samePlace(stroke, lastCounted.stroke)) {
    // One button twice is meant, as in "100". Letters are drawn anew after each, so they differ.
    const sameButton = button === lastCounted.button || lastCounted.button.matches(".letter");
    const sheetChanged = !sameButton && (inSheet || lastCounted.inSheet);
    if (sheetChanged && (bounced || unsettled)) return "doubled";
  }
  const touch = "x" in stroke;
  if (stroke.prompt !== prompt || (touch && unsettled)) return "changed";

  lastCounted = { stroke, button, inSheet };
  return null;
}

/**
 * @param {Stroke} one
 * @param {Stroke} other
 */
function samePlace(one, other) {
  if ("key" in one) return "key" in other && one.key === other.key;
  return "x" in other && Math.hypot(one.x - other.x, one.y - other.y) < FINGERTIP;
}
