// Helpers that build the page's elements. No string is ever parsed as markup.

/**
 * What an element can be filled with. Null, undefined and false are left out, so that a child can
 * be written as `condition && child`.
 * @typedef {Node | string | number | false | null | undefined | Children} Child
 * @typedef {Child[]} Children
 * @typedef {Record<string, string | number | boolean | null | undefined>} Attributes
 */

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}`);
  return element;
}

/**
 * An element: h("p.note", { title }, ...children). With no tag before its classes it is a div.
 * @param {string} name
 * @param {Attributes | Child} [first]
 * @param {Children} rest
 */
export function h(name, first, ...rest) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  if (!isAttributes(first)) return fill(element, first, rest);
  for (const [key, value] of Object.entries(first)) {
    if (!isNothing(value)) element.setAttribute(key, String(value));
  }
  return fill(element, rest);
}

/**
 * @param {Attributes | Child} value
 * @returns {value is Attributes}
 */
const isAttributes = (value) => value?.constructor === Object;

/** @param {unknown} value */
const isNothing = (value) => value === null || value === undefined || value === false;

/**
 * @param {Child} child
 * @returns {(Node | string)[]}
 */
function flatten(child) {
  if (isNothing(child)) return [];
  if (Array.isArray(child)) return child.flatMap(flatten);
  return [child instanceof Node ? child : String(child)];
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Children} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...flatten(children));
  return element;
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Redraw an element only when its `data` changes, so that no button is replaced under a finger.
 * @param {Element} element
 * @param {unknown} data
 * @param {() => Child} draw
 * @returns whether it was redrawn
 */
export function redraw(element, data, draw) {
  const now = JSON.stringify(data);
  if (drawnFrom.get(element) === now) return false;
  drawnFrom.set(element, now);
  fill(element, draw());
  return true;
}

/** @type {Record<string, string | undefined>} */
const KEY_CAPS = { Enter: "↵", "-": "−", "*": "∗", ".": "•" };

/** @param {string | number} pad */
export const hint = (pad) => h("kbd", KEY_CAPS[pad] ?? pad);

/**
 * @typedef {object} ButtonOptions
 * @property {() => void} act
 * @property {string | number} [pad] its key on the keypad
 * @property {string} [also] its keys on an ordinary keyboard, with spaces between
 * @property {string | boolean | null} [refused] makes it look disabled, though `act` still runs
 * @property {Record<string, string | number>} [data]
 */

/**
 * A button and the keypad key that works it. The keypad only ever clicks these buttons, so touch
 * and keypad cannot drift apart.
 * @param {string} classes
 * @param {ButtonOptions} options
 * @param {Children} children
 */
export function button(classes, { act, pad, also, refused, data }, ...children) {
  const attributes = { "data-pad": pad, "data-also": also, "aria-disabled": Boolean(refused) };
  const element = h(`button${classes}`, attributes, pad !== undefined && hint(pad), children);
  element.onclick = () => act();
  Object.assign(element.dataset, data);
  return element;
}

/** @type {Record<string, [sign: string, outline: string]>} */
const SUITS = {
  s: [
    "♠",
    "M12 1C9 6 2 9.5 2 14.3c0 4.4 5.6 5.9 8.8 2.2-.2 3-1 5-2.8 6.5h8c-1.8-1.5-2.6-3.5-2.8-6.5 3.2 3.7 8.8 2.2 8.8-2.2C22 9.5 15 6 12 1z",
  ],
  h: [
    "♥",
    "M12 22.5C9 17 1.5 13 1.5 7.6 1.5 1.7 10 .2 12 6.5 14 .2 22.5 1.7 22.5 7.6 22.5 13 15 17 12 22.5z",
  ],
  d: ["♦", "M12 .5q4 6.5 9 11.5-5 5-9 11.5Q8 17 3 12 8 7 12 .5z"],
  c: [
    "♣",
    "M12 1a5 5 0 0 0-3.7 8.4 5 5 0 1 0 2.6 7C10.7 19.5 9.8 21.5 8 23h8c-1.8-1.5-2.7-3.5-2.9-6.6a5 5 0 1 0 2.6-7A5 5 0 0 0 12 1z",
  ],
};

/** @param {string} face */
const rankOf = (face) => face[0].replace("T", "10");

/** @param {string} face */
export const printed = (face) => rankOf(face) + SUITS[face[1]][0];

/**
 * An SVG element, from its tag, attributes and children. The server sends charts in this form.
 * @typedef {[string, Record<string, string>, (Shape | string)[]]} Shape
 * @param {Shape} shape
 * @returns {SVGElement}
 */
export function svg([tag, attributes, children]) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.map((child) => (typeof child === "string" ? child : svg(child))));
  return element;
}

/**
 * A suit as SVG, because a font may lack the suit signs or show them as emoji.
 * @param {string} letter
 */
function suit(letter) {
  const [sign, outline] = SUITS[letter];
  const attributes = { class: `suit ${letter}`, viewBox: "0 0 24 24", "aria-label": sign };
  return svg(["svg", attributes, [["path", { d: outline }, []]]]);
}

/** @param {Partial<import("../wire.js").Card>} card */
export function card({ face, up = true, keyed = false, plays = false }) {
  let element;
  if (face) {
    element = h(`span.card.${face[1]}`, { "data-face": face }, h("b", rankOf(face)), suit(face[1]));
  } else if (up) {
    element = h("span.card.unknown", h("b", "?"));
  } else {
    element = h("span.card.back");
  }
  element.classList.toggle("keyed", keyed);
  element.classList.toggle("plays", plays);
  return element;
}

/** @param {Element} box */
export const overflows = (box) =>
  box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth;

/** The scale factors that `fit` tries, from 1 down to 0.46. */
export const FIT_SCALES = Array.from({ length: 10 }, (_, step) => String(1 - 0.06 * step));

/**
 * Shrink the text of each `.fit` box until it fits: fonts, languages and sums all vary.
 * @param {HTMLElement[]} roots
 */
export function fit(...roots) {
  const inside = roots.flatMap((root) => [...root.querySelectorAll(".fit")]);
  let boxes = [
    ...roots.filter((root) => root.matches(".fit")),
    ...inside.filter((box) => box instanceof HTMLElement),
  ];
  for (const size of FIT_SCALES) {
    for (const box of boxes) box.style.setProperty("--fit", size);
    boxes = boxes.filter(overflows);
  }
}
