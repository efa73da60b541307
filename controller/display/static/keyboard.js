// An on-screen keyboard. On the keypad, 2, 4, 6 and 8 move a cursor over it and 5 types.

/** @import { Texts } from "../wire.js" */
/** @import { Done } from "./pads.js" */

import { button, fill, h } from "./dom.js";
import { refuse } from "./refusal.js";

const MAX_TEXT = 200;
const LATIN = ["1234567890", "qwertyuiop", "asdfghjkl'", "zxcvbnm,.-", "àèéìòù"];
const CYRILLIC = ["1234567890-", "йцукенгшщзх", "фывапролджэ", "ячсмитьбюъё", ",."];
const ARROWS = [
  { pad: 8, face: "↑", down: -1, right: 0 },
  { pad: 4, face: "←", down: 0, right: -1 },
  { pad: 6, face: "→", down: 0, right: 1 },
  { pad: 2, face: "↓", down: 1, right: 0 },
];

/**
 * @param {{ optional: boolean }} options
 * @param {Texts} texts
 * @param {Done} done
 */
export function keyboard({ optional }, texts, done) {
  const input = document.createElement("input");
  input.inputMode = "none"; // otherwise the system's own keyboard would cover this one
  input.maxLength = MAX_TEXT;
  input.autocomplete = "off";
  input.spellcheck = false;
  input.setAttribute("aria-labelledby", "question");
  const letters = h(".letters");
  const okLabel = h("span");
  const cursor = { row: 1, column: 0 };
  let alphabet = document.documentElement.lang === "ru" ? CYRILLIC : LATIN;
  let capitals = true;

  /**
   * The cursor wraps round at the edges, and stays within a shorter row.
   * @param {number} down
   * @param {number} right
   */
  function move(down, right) {
    cursor.row = (cursor.row + down + alphabet.length) % alphabet.length;
    const { length } = alphabet[cursor.row];
    cursor.column = (Math.min(cursor.column, length - 1) + right + length) % length;
  }

  /** @param {string} text */
  function write(text) {
    input.value = text.slice(0, MAX_TEXT);
    input.scrollLeft = input.scrollWidth;
    capitals = text === "";
  }

  function erase() {
    write([...input.value].slice(0, -1).join("")); // by whole characters, never half an emoji
  }

  function switchCase() {
    capitals = !capitals;
  }

  function switchAlphabet() {
    alphabet = alphabet === LATIN ? CYRILLIC : LATIN;
    move(0, 0);
  }

  function finish() {
    const text = input.value.trim();
    if (text || optional) done(text, text);
    else refuse(texts.page.empty);
  }

  /**
   * @param {string} classes
   * @param {string | number | undefined} pad
   * @param {string} face
   * @param {() => void} change
   */
  function key(classes, pad, face, change) {
    const act = () => {
      change();
      draw();
    };
    return button(classes, { pad, act }, face);
  }

  function draw() {
    const rows = alphabet.map((line, row) =>
      [...(capitals ? line.toUpperCase() : line)].map((letter, column) => {
        const underCursor = row === cursor.row && column === cursor.column;
        return key(".letter", underCursor ? 5 : undefined, letter, () =>
          write(input.value + letter),
        );
      }),
    );
    rows[rows.length - 1].push(
      key(".letter.wide", "+", "⇧", switchCase),
      key(".letter.space", 0, texts.page.space, () => write(`${input.value} `)),
      key(".letter.wide", "*", alphabet === LATIN ? "АБВ" : "ABC", switchAlphabet),
    );
    fill(
      letters,
      rows.map((keys) => h("div", keys)),
    );
    okLabel.textContent = optional && !input.value ? texts.page.skip : texts.page.ok;
    input.focus();
  }

  input.oninput = draw;
  queueMicrotask(draw); // the input can take the focus only once it is on the page
  const ok = button(".ok", { pad: "Enter", act: finish }, okLabel);
  const arrows = ARROWS.map(({ pad, face, down, right }) =>
    key(".arrow", pad, face, () => move(down, right)),
  );
  return h(
    ".typing",
    h(".entry", input, key(".erase", "-", "⌫", erase), ok),
    letters,
    h(".arrows", arrows),
  );
}
