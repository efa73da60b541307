// Turns a key press into a click on the button that is labelled with that key.

/**
 * Keys are matched by position, so that NumLock and the keyboard's language do not matter.
 * @type {Record<string, string>}
 */
const CODES = {
  NumpadAdd: "+",
  NumpadSubtract: "-",
  NumpadMultiply: "*",
  NumpadDivide: "/",
  NumpadDecimal: ".",
  NumpadComma: ".",
  NumpadEnter: "Enter",
};
/** @type {Record<string, string | undefined>} */
const STAND_INS = { ",": ".", "=": "+" };

/** @param {KeyboardEvent} event */
function nameOf({ code, key, shiftKey }) {
  if (code in CODES) return CODES[code];
  if (key === "*") return key; // some keyboards have it where others have a letter
  if (/^Numpad\d$/.test(code)) return code.slice(-1);
  if (/^(Digit\d|Key[A-Z])$/.test(code) && !shiftKey) return code.slice(-1).toLowerCase();
  return STAND_INS[key] ?? (key.length === 1 ? key.toLowerCase() : key);
}

/**
 * A keyboard types into a text field, but the keypad, Enter and Escape still work the buttons.
 * @param {KeyboardEvent} event
 */
function isTyping({ target, code }) {
  const worksButtons = code.startsWith("Numpad") || code === "Enter" || code === "Escape";
  return target instanceof HTMLInputElement && !worksButtons;
}

/**
 * @param {() => HTMLElement[]} parts gives the parts of the page that take keys now
 * @param {() => void} idleKey is called for a character key that no button uses
 */
export function watchKeys(parts, idleKey) {
  // No button keeps the focus, or Enter and the space bar would press it again.
  addEventListener("focusin", ({ target }) => {
    if (target instanceof HTMLButtonElement) target.blur();
  });
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.altKey || event.metaKey || isTyping(event)) return;
    const name = nameOf(event);
    const button = parts()
      .flatMap((part) => [...part.querySelectorAll("button")])
      .find(({ dataset }) => dataset.pad === name || dataset.also?.split(" ").includes(name));
    if (button || event.code.startsWith("Numpad")) event.preventDefault();
    if (event.repeat) return;
    if (button) button.click();
    else if (name.length === 1) idleKey();
  });
}
