// The ways to answer one question. Each draws itself, and calls `done(value, howItReads)`.

import { button, fill, fit, h } from "./dom.js";
import { refuse } from "./refusal.js";

const PAGE = 9;
const MAX_DIGITS = 12;
const MAX_TEXT = 200;

/** Tiles, nine to a page. Seats and counts keep their own number as their key. */
export function list(items, texts, done) {
  if (!items.length) return h("p.nothing", texts.page.no_options);
  const numbered = items.every(
    ({ value, label }) =>
      value >= 0 && value <= 9 && Number.isInteger(value) && label.includes(value),
  );
  const size = numbered ? items.length : PAGE;
  const pages = Math.ceil(items.length / size);
  const box = h(".list");

  function turn(page) {
    const tiles = items.slice(page * size, (page + 1) * size).map((item, i) =>
      button(
        item.label === String(item.value) && numbered ? ".tile.figure" : ".tile",
        {
          pad: numbered ? item.value : i + 1,
          refused: item.refusal,
          act: () => (item.refusal ? refuse(item.refusal) : done(item.value, item.label)),
          data: { value: item.value },
        },
        h("span.fit", h("bdi", item.label), item.note && h("small", item.note)),
      ),
    );
    const more = { pad: "+", also: "PageDown", act: () => fit(turn((page + 1) % pages)) };
    return fill(
      box,
      h(".tiles", { "data-count": Math.min(items.length, size) }, tiles),
      pages > 1 && button(".more", more, `${texts.page.more} ${page + 1}/${pages}`),
    );
  }
  return turn(0);
}

/** Laid out as the keypad is. */
function digitPad({ show, add, point, finish, texts }) {
  let typed = "";
  const readout = h("output.readout.fit");
  const set = (text) => fit(fill(readout, show((typed = text))));
  const key = (pad, label = pad) => {
    const element = button(".digit", { pad, act: () => set(add(typed, pad)) }, label);
    element.querySelector("kbd").remove(); // the face is its own hint
    return element;
  };
  set("");
  return h(
    ".digits",
    readout,
    h(
      ".pad",
      [..."789456123"].map((digit) => key(digit)),
      key("0"),
      point && key(".", point),
      button(
        ".erase",
        { pad: "-", also: "Backspace Delete", act: () => set(typed.slice(0, -1)) },
        "⌫",
      ),
      button(".ok", { pad: "Enter", act: () => finish(typed) }, texts.page.ok),
    ),
  );
}

export function amount(cents, texts, done) {
  const { before, after, point } = texts.money;
  const preset = cents == null ? "" : (cents / 100).toFixed(cents % 100 ? 2 : 0);
  const reads = (text) => before + text.replace(".", point) + after;
  return digitPad({
    texts,
    point,
    show: (typed) => h(typed ? "b" : "b.preset", reads(typed || preset || "0")),
    add(typed, key) {
      const next = (typed + key).replace(/^\./, "0.").replace(/^0(?=\d)/, "");
      if (new RegExp(`^\\d{1,${MAX_DIGITS}}(\\.\\d{0,2})?$`).test(next)) return next;
      refuse(texts.page.no_more_digits);
      return typed;
    },
    finish(typed) {
      const text = (typed || preset).replace(/\.$/, "");
      if (text) done(text, reads(text));
      else refuse(texts.page.empty);
    },
  });
}

export function pin(texts, done) {
  return digitPad({
    texts,
    show: (typed) => h(typed ? "b.masked" : "b.masked.preset", "●".repeat(typed.length) || "○○○○"),
    add: (typed, key) => (typed + key).slice(0, MAX_DIGITS),
    finish: (typed) => (typed ? done(typed, null) : refuse(texts.page.empty)),
  });
}

const ALPHABETS = [
  ["1234567890", "qwertyuiop", "asdfghjkl'", "zxcvbnm,.-", "àèéìòù"],
  ["1234567890-", "йцукенгшщзх", "фывапролджэ", "ячсмитьбюъё", ",."],
];
const ARROWS = [
  [8, "↑", [-1, 0]],
  [4, "←", [0, -1]],
  [6, "→", [0, 1]],
  [2, "↓", [1, 0]],
];

/** A keyboard for fingers. On the keypad, 2, 4, 6 and 8 move a cursor over it and 5 types. */
export function text({ optional }, texts, done) {
  const input = h("input", {
    inputmode: "none",
    maxlength: MAX_TEXT,
    autocomplete: "off",
    spellcheck: "false",
    "aria-labelledby": "question",
  });
  const letters = h(".letters");
  const ok = h("span");
  let alphabet = document.documentElement.lang === "ru" ? 1 : 0;
  let capital = true;
  let cursor = [1, 0];

  const rows = () => ALPHABETS[alphabet].map((row) => [...(capital ? row.toUpperCase() : row)]);
  const move = ([down, right]) => {
    const row = (cursor[0] + down + rows().length) % rows().length;
    const { length } = rows()[row];
    cursor = [row, (Math.min(cursor[1], length - 1) + right + length) % length];
  };
  const write = (value) => {
    input.value = value.slice(0, MAX_TEXT);
    input.scrollLeft = input.scrollWidth;
    capital = value === "";
  };
  const type = (letter) => write(input.value + letter);
  const key = (name, pad, act, ...face) => button(name, { pad, act: () => draw(act()) }, face);
  const finish = () => {
    const value = input.value.trim();
    if (value || optional) done(value, value);
    else refuse(texts.page.empty);
  };

  function draw() {
    move([0, 0]);
    const lines = rows().map((row, r) =>
      row.map((letter, c) => {
        const here = r === cursor[0] && c === cursor[1];
        return key(".letter", here ? 5 : null, () => type(letter), letter);
      }),
    );
    lines.at(-1).push(
      key(".letter.wide", "+", () => (capital = !capital), "⇧"),
      key(".letter.space", 0, () => type(" "), texts.page.space),
      key(".letter.wide", "*", () => (alphabet = 1 - alphabet), alphabet ? "ABC" : "АБВ"),
    );
    fill(
      letters,
      lines.map((line) => h("div", line)),
    );
    ok.textContent = optional && !input.value ? texts.page.skip : texts.page.ok;
    input.focus();
  }

  input.oninput = draw;
  queueMicrotask(draw); // once it is on the page, and can take the focus
  const arrows = ARROWS.map(([pad, face, way]) => key(".arrow", pad, () => move(way), face));
  return h(
    ".typing",
    h(
      ".entry",
      input,
      key(".erase", "-", () => write([...input.value].slice(0, -1).join("")), "⌫"),
      button(".ok", { pad: "Enter", act: finish }, ok),
    ),
    letters,
    h(".arrows", arrows),
  );
}
