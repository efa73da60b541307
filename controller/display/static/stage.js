// The middle of the felt: the one instruction, its details and choices, and the pots or payout.

/** @import { Facing, Offer, Share, Texts, View } from "../wire.js" */
/** @import { Child } from "./dom.js" */
/** @import { Actions } from "./main.js" */

import { onlyFolds, previewing } from "./ahead.js";
import { button, byId, card, FIT_SCALES, fill, fit, h, overflows, redraw } from "./dom.js";

/**
 * Lines that belong together, such as one pot's shares.
 * @typedef {object} Group
 * @property {() => HTMLElement} [head] draws its title, once for each page that it is on
 * @property {HTMLElement[]} rows
 */

const PICTURE_PAUSE = 250; // ms
const SCALES = [1, 0.92, 0.84];

const stage = byId("stage");
const clock = h("b.clock");
const progress = h(".progress");
const heading = h("h1");
const lines = h(".lines");
const choices = h(".choices");

/**
 * @param {View} view
 * @param {Texts} texts
 * @param {Actions} actions
 */
export function drawStage(view, texts, actions) {
  const { step, pots, bad_beats, common, picture } = view;
  const countdown = view.banner ? null : view.countdown; // a banner has its own
  const skips = Boolean(view.menus.ahead?.length) && nameOfSeatKeys(view, texts);
  // The countdown and the progress change often, so they are updated without a full redraw.
  fill(clock, countdown);
  if (view.progress) {
    const [value, max] = view.progress;
    fill(progress, h("progress", { value, max }), h("b", `${value} / ${max}`));
  }

  const room = [innerWidth, innerHeight, byId("felt").clientHeight];
  const facts = [
    step,
    view.choices,
    skips,
    pots,
    bad_beats,
    common,
    picture,
    rakeAndDrop(view, texts),
    room,
    view.language,
  ];
  const parts = () => [
    h(
      ".lead",
      countdown !== null && clock,
      common && h(".common", card(common), h("small", texts.page.common)),
      !common && step.kind === "deal" && step.facing && facing(step.facing),
      fill(heading, step.text),
    ),
    view.progress && progress,
    picture && camera(texts),
    lines,
    amounts(view, actions),
    fill(
      choices,
      view.choices.map((offer, index) => !offer.small && choice(offer, index, texts, actions)),
      skips && chooseSeat(skips, actions),
    ),
    !paying(view) && potLine(view, texts),
  ];
  if (!redraw(stage, [facts, countdown !== null, view.progress !== null], parts)) return;
  stage.dataset.kind = step.kind;
  stage.toggleAttribute("data-paying", paying(view));
  arrange(view, texts);
}

/** @param {View} view */
const paying = (view) => [...view.pots, ...view.bad_beats].some((pot) => pot.shares.length);

/**
 * Use the first layout that fits: the ring of seats, then two columns, then several pages.
 * @param {View} view
 * @param {Texts} texts
 */
function arrange(view, texts) {
  const groups = [...detailGroups(view), ...payoutGroups(view, texts)];
  lines.className = "lines";
  fill(
    lines,
    groups.map(({ head, rows }) => [head?.(), rows]),
  );
  if (!findLayout(layoutsFor(view)) && groups.length) {
    setScale(SCALES[1]);
    showPages(groups, texts);
  }
  fit(stage);
}

/** @param {View} view */
function layoutsFor({ picture, menus, cards_only }) {
  const columns = ["columns", "columns tight"];
  if (picture) return columns;
  // A tap on a seat folds it, so no seat may move to where another was.
  if (cards_only && menus.ahead?.length) return ["ring"];
  // Only the ring has room for the seats' own keys, so the pots' line is hidden to keep it.
  return menus.ahead?.length ? ["ring", "ring tight", ...columns] : ["ring", ...columns];
}

/**
 * Try each layout at each scale, and keep the first that fits. Returns whether any did.
 * @param {string[]} layouts
 */
function findLayout(layouts) {
  for (const layout of layouts) {
    byId("felt").className = layout;
    for (const scale of SCALES) {
      setScale(scale);
      if (!overflows(lines) && !overflows(stage)) return true;
    }
  }
  return false;
}

/**
 * Scale the stage. A long instruction is set smaller still, to keep to about two lines.
 * @param {number} scale
 */
function setScale(scale) {
  stage.style.setProperty("--scale", String(scale));
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  const tallest = rem * parseFloat(getComputedStyle(heading).getPropertyValue("--tallest"));
  for (const size of FIT_SCALES) {
    heading.style.setProperty("--fit", size);
    if (heading.offsetHeight <= tallest && heading.scrollWidth <= heading.clientWidth) break;
  }
}

/**
 * @param {Group[]} groups
 * @param {Texts} texts
 */
function showPages(groups, texts) {
  let shown = 0;
  const tally = h("b");
  const more = button(
    ".choice.more",
    {
      pad: choices.querySelector(".later") ? 6 : "+",
      also: "PageDown ArrowDown",
      act: () => turnTo(shown + 1),
    },
    h("span.fit", h("span", texts.page.more, " ", tally)),
  );
  choices.append(more); // before the pages are measured, since it takes room from them
  lines.classList.add("paged");
  const pages = paginate(groups);
  lines.classList.add("fit");

  /** @param {number} page */
  function turnTo(page) {
    shown = page % pages.length;
    tally.textContent = `${shown + 1}/${pages.length}`;
    more.classList.toggle("unread", shown + 1 < pages.length);
    fit(fill(lines, pages[shown]));
  }
  turnTo(0);
}

/**
 * Keep each pot on one page if it fits. A pot that must be split repeats its name.
 * @param {Group[]} groups
 */
function paginate(groups) {
  /** @param {Child[]} parts */
  const fitsOnAPage = (...parts) => !overflows(fill(lines, parts));
  /** @type {Child[][]} */
  const pages = [];
  /** @type {Child[]} */
  let page = [];
  for (const { head, rows } of groups) {
    const keptTogether = fitsOnAPage(head?.(), rows) ? rows : rows[0];
    if (page.length && !fitsOnAPage(page, head?.(), keptTogether)) {
      pages.push(page);
      page = [];
    }
    page.push(head?.(), rows[0]);
    for (const row of rows.slice(1)) {
      if (!fitsOnAPage(page, row)) {
        pages.push(page);
        page = [head?.()];
      }
      page.push(row);
    }
  }
  return [...pages, page];
}

/**
 * @param {View} view
 * @returns {Group[]}
 */
function detailGroups({ step: { kind, details }, cards_only }) {
  // Details are numbered as steps, except in a timeline, a list of places, a shift's books, or
  // what a game with cards only says of its betting and its hands.
  const listed = ["errand", "won", "closed", ...(cards_only ? ["act", "payout"] : [])];
  const numbered = !listed.includes(kind);
  const rows = details.map((text, i) =>
    details.length > 1
      ? h("p.detail", numbered && h("i", `${i + 1}.`), h("span", text))
      : h("p.detail.only", text),
  );
  return rows.length ? [{ rows }] : [];
}

/**
 * @param {View} view
 * @param {Texts} texts
 * @returns {Group[]}
 */
function payoutGroups(view, texts) {
  if (!paying(view)) return [];
  /** @type {(name: string, sum: string) => HTMLElement} */
  const title = (name, sum) => h("h3", h("span", name), h("b", sum));
  const groups = [...view.pots, ...view.bad_beats].map((pot) => ({
    head: () => title(pot.name, pot.amount_text),
    rows: pot.shares.map(share),
  }));
  const rows = rakeAndDrop(view, texts).map(([name, sum]) => title(name, sum));
  return rows.length ? [{ rows }, ...groups] : groups;
}

/**
 * The rake and then the drop, which the dealer takes from the pot before paying it.
 * @param {View} view
 * @param {Texts} texts
 */
function rakeAndDrop(view, { page }) {
  return [
    ...(view.rake ? [[page.rake, view.rake_text]] : []),
    ...(view.drop ? [[page.drop, view.drop_text]] : []),
  ];
}

/** @param {Share} share */
function share({ seat, seat_text, half_text, hand, cards, amount_text, odd_chip }) {
  const fives = [cards.slice(0, 5), cards.slice(5)].filter((five) => five.length);
  return h(
    `.share.of-${fives.length}`,
    { "data-seat": seat },
    h("b.number", { "aria-label": seat_text }, seat),
    h(".what", h("b", half_text), hand && h("span", hand)),
    h(
      ".fives",
      fives.map((five) =>
        h(
          ".five",
          five.map((face) => card({ face })),
        ),
      ),
    ),
    amount_text !== "" && h("b.sum", amount_text),
    odd_chip && h("small.odd", odd_chip),
  );
}

/**
 * @param {View} view
 * @param {Texts} texts
 */
function potLine(view, texts) {
  const pots = view.pots.filter((pot) => pot.amount);
  const named = [...pots.map((pot) => [pot.name, pot.amount_text]), ...rakeAndDrop(view, texts)];
  const sums = named.map(([name, sum]) => h("span", `${name} · `, h("b", sum)));
  return sums.length > 0 && h(".pots", sums);
}

/**
 * @param {Offer} offer
 * @param {number} index
 * @param {Texts} texts
 * @param {Actions} actions
 */
function choice(offer, index, texts, actions) {
  const element = button(
    ".choice",
    {
      pad: index + 1,
      refused: offer.refusal,
      act: () => actions.take(offer),
      data: { key: offer.key },
    },
    h("span.fit", h("span", offer.label), offer.folds.length > 0 && h("small", offer.detail)),
  );
  return offer.detail ? previewing(element, offer, texts) : element;
}

/**
 * At spread limit, a key for each amount that may be bet. The keypad types the amount instead.
 * @param {View} view
 * @param {Actions} actions
 */
function amounts(view, actions) {
  const keys = view.choices
    .filter((offer) => offer.small)
    .map((offer) =>
      button(
        ".choice.amount",
        { act: () => actions.take(offer), data: { key: offer.key } },
        h("span.fit", h("span", offer.label)),
      ),
    );
  return keys.length > 0 && h(".choices.amounts", keys);
}

/**
 * @param {View} view
 * @param {Texts} texts
 */
function nameOfSeatKeys(view, { menus, page }) {
  if (!view.cards_only) return menus.ahead;
  return onlyFolds(view) ? page.who_folds : page.which_seat;
}

/**
 * The keypad's way to the keys that are drawn on the seats.
 * @param {string} name
 * @param {Actions} actions
 */
function chooseSeat(name, actions) {
  const label = h("span.fit", h("span", name));
  return button(".choice.later", { pad: "+", act: actions.skipAhead }, label);
}

/** @param {Facing} way */
function facing(way) {
  const up = way === "up" || way === "common";
  return h(
    `span.card.facing.${up ? "blank" : "back"}`,
    { "aria-hidden": true },
    h("b", { up: "↑", common: "↑", down: "↓", burn: "✕" }[way]),
  );
}

/**
 * The set-up picture, which fetches itself again for as long as it is on the page.
 * @param {Texts} texts
 */
function camera(texts) {
  const image = new Image();
  image.className = "camera";
  image.alt = texts.page.picture;
  const refresh = () => {
    if (image.isConnected) image.src = `/picture?${Date.now()}`;
  };
  for (const ending of ["load", "error"]) {
    image.addEventListener(ending, () => setTimeout(refresh, PICTURE_PAUSE));
  }
  image.src = "/picture";
  return image;
}
