// The few parts that everything on the page is built from. No string is ever parsed as markup.

export const byId = (id) => document.getElementById(id);

/** An element: h("p.note", { title }, ...children). A child that is null or false is left out. */
export function h(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  if (children[0]?.constructor === Object) {
    for (const [key, value] of Object.entries(children.shift())) {
      if (key.startsWith("on")) element[key] = value;
      else if (value != null && value !== false) element.setAttribute(key, value);
    }
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((c) => c != null && c !== false));
  return element;
}

const drawn = new WeakMap();

/** Redraw a part only when its facts change, so that no button is replaced under a finger. */
export function redraw(element, facts, draw) {
  const now = JSON.stringify(facts);
  if (drawn.get(element) === now) return false;
  drawn.set(element, now);
  fill(element, draw());
  return true;
}

const CAPS = { Enter: "↵", "-": "−", "*": "∗", ".": "•" };

export const hint = (pad) => h("kbd", CAPS[pad] ?? pad);

/**
 * A button and the keypad key that works it. The keypad only ever clicks these buttons, so touch
 * and keypad cannot drift apart. `also` lists keys of an ordinary keyboard.
 */
export function button(name, { pad, also, refused, act, data = {} }, ...children) {
  const element = h(
    `button${name}`,
    {
      "data-pad": pad,
      "data-also": also,
      "aria-disabled": Boolean(refused) && "true",
      onclick: act,
    },
    pad != null && hint(pad),
    children,
  );
  Object.assign(element.dataset, data);
  return element;
}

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

export const rankOf = (face) => face[0].replace("T", "10");
export const printed = (face) => rankOf(face) + SUITS[face[1]][0];

/** Drawn, as a font may lack the signs or turn them into emoji. */
export function suit(letter) {
  const [svg, path] = ["svg", "path"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-label", SUITS[letter][0]);
  svg.classList.add("suit", letter);
  path.setAttribute("d", SUITS[letter][1]);
  return fill(svg, path);
}

export function card({ face, up = true, keyed = false, plays = false }) {
  const element = face
    ? h(`span.card.${face[1]}`, { "data-face": face }, h("b", rankOf(face)), suit(face[1]))
    : h(`span.card.${up ? "unknown" : "back"}`, up && h("b", "?"));
  element.classList.toggle("keyed", keyed);
  element.classList.toggle("plays", plays);
  return element;
}

export const overflows = (box) =>
  box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth;

/** Shrink the text of each `.fit` box until it fits: fonts, languages and sums all vary. */
export function fit(...roots) {
  let boxes = roots.flatMap((root) => [
    ...(root.matches(".fit") ? [root] : []),
    ...root.querySelectorAll(".fit"),
  ]);
  for (let scale = 1; boxes.length && scale > 0.45; scale -= 0.06) {
    for (const box of boxes) box.style.setProperty("--fit", scale);
    boxes = boxes.filter(overflows);
  }
}
