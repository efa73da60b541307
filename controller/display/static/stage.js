// The middle of the felt: the one instruction, its details and choices, and the pots or payout.

import { button, byId, card, fill, fit, h, overflows, redraw } from "./dom.js";

const PICTURE_PAUSE = 250; // ms
const SCALES = [1, 0.92, 0.84];

const stage = byId("stage");
const clock = h("b.clock");
const progress = h(".progress");

export function drawStage(view, texts, hands) {
  const { step, choices, pots, common, picture, countdown } = view;
  clock.textContent = countdown;
  if (view.progress) {
    const [value, max] = view.progress;
    fill(progress, h("progress", { value, max }), h("b", `${value} / ${max}`));
  }

  const room = [innerWidth, innerHeight, byId("felt").clientHeight];
  const facts = [step, choices, pots, common, picture, view.rake, view.language, room];
  const parts = () => [
    h(
      ".lead",
      countdown != null && clock,
      common && h(".common", card(common), h("small", texts.page.common)),
      !common && step.kind === "deal" && step.facing && facing(step.facing),
      h("h1", step.text),
    ),
    view.progress && progress,
    picture && camera(texts),
    h(".lines"),
    h(
      ".choices",
      choices.map((offer, i) => choice(offer, i, hands)),
    ),
    !paying(view) && potLine(view, texts),
  ];
  if (!redraw(stage, [facts, countdown != null, view.progress != null], parts)) return;
  stage.dataset.kind = step.kind;
  stage.toggleAttribute("data-paying", paying(view));
  arrange(view, texts);
}

const paying = (view) => view.pots.some((pot) => pot.shares.length);

/** Take the least room that holds everything: the ring of seats, then two columns, then pages. */
function arrange(view, texts) {
  const lines = stage.querySelector(".lines");
  const groups = [...detailGroups(view), ...payoutGroups(view, texts)];
  fill(
    lines,
    groups.map(({ head, rows }) => [head?.(), rows]),
  );
  const layouts = ["ring", "columns", "columns tight"].slice(view.picture ? 1 : 0);
  const fits = layouts.some((layout) => {
    byId("felt").className = layout;
    return SCALES.some((scale) => {
      stage.style.setProperty("--scale", scale);
      fitHeading();
      return !overflows(lines) && !overflows(stage);
    });
  });
  if (!fits && groups.length) {
    stage.style.setProperty("--scale", SCALES[1]);
    fitHeading();
    paginate(lines, groups, texts);
  }
  fit(stage);
}

/** A long instruction is set smaller, to keep to about two lines. */
function fitHeading() {
  const heading = stage.querySelector("h1");
  const limit = parseFloat(getComputedStyle(heading).getPropertyValue("--tallest"));
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  for (let scale = 1; scale > 0.45; scale -= 0.06) {
    heading.style.setProperty("--fit", scale);
    if (heading.offsetHeight <= limit * rem && heading.scrollWidth <= heading.clientWidth) break;
  }
}

/** A pot starts a new page sooner than be split, and one that must be split repeats its name. */
function paginate(lines, groups, texts) {
  const tally = h("b");
  const more = button(
    ".choice.more",
    { pad: "+", also: "PageDown ArrowDown", act: () => turn(shown + 1) },
    h("span.fit", h("span", texts.page.more, " ", tally)),
  );
  stage.querySelector(".choices").append(more);
  lines.classList.add("paged");

  const pages = [[]];
  const takes = (parts) => !overflows(fill(lines, pages.at(-1), parts));
  for (const { head, rows } of groups) {
    const whole = !overflows(fill(lines, head?.(), rows));
    if (pages.at(-1).length && !takes([head?.(), whole ? rows : rows[0]])) pages.push([]);
    pages.at(-1).push(head?.());
    for (const [i, row] of rows.entries()) {
      if (i > 0 && !takes(row)) pages.push([head?.()]);
      pages.at(-1).push(row);
    }
  }

  let shown;
  function turn(page) {
    shown = page % pages.length;
    tally.textContent = `${shown + 1}/${pages.length}`;
    more.classList.toggle("unread", shown + 1 < pages.length);
    fill(lines, pages[shown]).classList.add("fit");
    fit(lines);
  }
  turn(0);
}

function detailGroups({ step: { details } }) {
  const rows = details.map((text, i) =>
    details.length > 1
      ? h("p.detail", h("i", `${i + 1}.`), h("span", text))
      : h("p.detail.only", text),
  );
  return rows.length ? [{ rows }] : [];
}

function payoutGroups(view, texts) {
  if (!paying(view)) return [];
  const title = (name, sum) => h("h3", h("span", name), h("b", sum));
  const groups = view.pots.map((pot) => ({
    head: () => title(pot.name, pot.amount_text),
    rows: pot.shares.map(share),
  }));
  return view.rake ? [{ rows: [title(texts.page.rake, view.rake_text)] }, ...groups] : groups;
}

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
    h("b.sum", amount_text),
    odd_chip && h("small.odd", odd_chip),
  );
}

function potLine(view, texts) {
  const pots = view.pots.filter((pot) => pot.amount > 0);
  const sums = pots.map((pot) => h("span", `${pot.name} · `, h("b", pot.amount_text)));
  if (view.rake) sums.push(h("span", `${texts.page.rake} · `, h("b", view.rake_text)));
  return sums.length > 0 && h(".pots", sums);
}

function choice(offer, index, hands) {
  return button(
    ".choice",
    {
      pad: index + 1,
      refused: offer.refusal,
      act: () => hands.take(offer),
      data: { key: offer.key },
    },
    h("span.fit", h("span", offer.label)),
  );
}

function facing(way) {
  const up = way === "up" || way === "common";
  return h(
    `span.card.facing.${up ? "blank" : "back"}`,
    { "aria-hidden": true },
    h("b", { down: "↓", burn: "✕" }[way] ?? "↑"),
  );
}

function camera(texts) {
  const image = h("img.camera", { alt: texts.page.picture, src: "/picture" });
  image.onload = image.onerror = () =>
    setTimeout(() => image.isConnected && (image.src = `/picture?${Date.now()}`), PICTURE_PAUSE);
  return image;
}
