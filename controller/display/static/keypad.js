// Turns a key into a click on the button that shows it.

// By position, so that NumLock and the keyboard's language do not matter.
const CODES = {
  NumpadAdd: "+",
  NumpadSubtract: "-",
  NumpadMultiply: "*",
  NumpadDivide: "/",
  NumpadDecimal: ".",
  NumpadComma: ".",
  NumpadEnter: "Enter",
};
const KEYS = { ",": ".", "=": "+" };

function nameOf({ code, key, shiftKey }) {
  if (code in CODES) return CODES[code];
  if (key === "*") return key;
  if (/^Numpad\d$/.test(code)) return code.at(-1);
  if (/^(Digit\d|Key[A-Z])$/.test(code) && !shiftKey) return code.at(-1).toLowerCase();
  return KEYS[key] ?? (key.length === 1 ? key.toLowerCase() : key);
}

/** `layers` gives the parts of the page that take keys now. */
export function watchKeys(layers) {
  // No button keeps the focus, or Enter and the space bar would press it again.
  addEventListener("focusin", ({ target }) => target.matches("button") && target.blur());
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.altKey || event.metaKey) return;
    const typing = event.target.matches("input") && !/^Numpad|^Enter$|^Escape$/.test(event.code);
    if (typing) return;
    const name = nameOf(event);
    const button = layers()
      .flatMap((layer) => [...layer.querySelectorAll("button")])
      .find(({ dataset }) => dataset.pad === name || dataset.also?.split(" ").includes(name));
    if (button || event.code.startsWith("Numpad")) event.preventDefault();
    if (!button || event.repeat) return;
    button.click();
  });
}
