// The room at a glance: a tile for each table, sized so that all are in sight at once.

/** @import { Play, Tile, Trouble } from "../wire.js" */

import { byId, h, redraw } from "/static/dom.js";
import { nothing, tableName } from "./parts.js";
import { address } from "./places.js";

// A tile's size in em, with its share of the gap, and the limits of an em in pixels.
const ROOMY = { name: "roomy", width: 21, height: 15.4, least: 13, most: 44 };
const COMPACT = { name: "compact", width: 12, height: 5.3, least: 10.5, most: 30 };
const PHONE = 500; // pixels
const MOST_NAMES = 6; // how many tables to name for one trouble

const grid = byId("tiles");
let count = 0;

/** @param {Tile[]} tables */
export function showTiles(tables) {
  const names = tables.map(({ name }) => name);
  const blank = () => names.map((table) => h("a.tile", { href: address("hands", { table }) }));
  const none = () => nothing("The room has no table yet. Add one with doorcard room add.");
  if (redraw(grid, names, names.length ? blank : none)) {
    count = names.length;
    arrange();
  }
  for (const [i, table] of tables.entries()) {
    const element = grid.children[i];
    element.setAttribute("data-state", table.call ? "call" : table.state);
    element.toggleAttribute("data-trouble", table.troubles.length > 0);
    redraw(element, table, () => tile(table));
  }
  showCounts(tables);
  showAttention(tables);
}

/** Find the number of columns that makes the tiles largest. */
function arrange() {
  const { offsetWidth: width, offsetHeight: height } = grid;
  /** @param {typeof ROOMY} shape */
  const best = (shape) =>
    Array.from({ length: Math.max(count, 1) }, (_, i) => {
      const columns = i + 1;
      const rows = Math.ceil(count / columns);
      const em = Math.min(width / columns / shape.width, height / rows / shape.height, shape.most);
      return { shape, columns, em };
    }).reduce((one, other) => (other.em >= one.em ? other : one));

  const roomy = best(ROOMY);
  let { shape, columns, em } = roomy.em >= ROOMY.least ? roomy : best(COMPACT);
  if (width < PHONE) {
    // A phone scrolls anyway, so its tiles are two abreast and large enough to read.
    [shape, columns, em] = [COMPACT, 2, width / 2 / COMPACT.width];
  } else if (em < shape.least) {
    em = shape.least; // the grid scrolls to show the rest
    columns = Math.max(1, Math.floor(width / em / shape.width));
  }
  grid.className = shape.name;
  grid.style.setProperty("--columns", String(columns));
  grid.style.setProperty("--em", `${em}px`);
}
new ResizeObserver(arrange).observe(grid, { box: "border-box" });

/** @param {Tile} table */
function tile({ name, state, label, note, play, call, troubles }) {
  // The most urgent thing is named, and a "+" shows that there is more.
  const calm = state === "playing" || state === "idle";
  const named = calm && troubles.length ? troubles[0].title : label;
  const more = troubles.some(({ title }) => call || title !== named);
  const tooltip = troubles.map(({ title, detail }) => `${title}: ${detail}`).join("\n");
  return [
    h(
      "header",
      h("h2", tableName(name)),
      h(
        "p.state",
        { title: tooltip || null },
        more && h("span.sign", "+"),
        h("span.name", call ? `Floor ${call.waited}` : named),
      ),
    ),
    play ? playing(play, state !== "closed") : h("p.note", note),
  ];
}

/**
 * @param {Play} play
 * @param {boolean} seating whether a player could sit down
 */
function playing(play, seating) {
  const { game, stakes, spread, progress, tournament, dealer, in_box, seats, pace } = play;
  const limits = h("b.stakes", stakes);
  limits.style.setProperty("--letters", String(stakes.length));
  const open = seats.filter((seat) => seat.open).length;
  const room = tournament ? `${seats.length - open} playing` : open ? `${open} open` : "Full";
  return [
    h(
      "div.felt",
      seats.map(({ number, open }) =>
        h("span.number", { "data-seat": number, "data-open": open }, number),
      ),
      h("span.spread.name", spread),
      h("b.game.name", game),
      limits,
      h("span.progress.name", progress),
    ),
    h(
      "p.dealer",
      h("span.name", { title: dealer }, dealer ?? "No dealer"),
      in_box && h("time", { title: "Time in the box" }, in_box),
    ),
    seating && h("p.seats", { "data-open": !tournament && open > 0 }, room),
    h("p.pace", { title: "Hands an hour" }, h("b", pace ?? "–")),
  ];
}

/** @param {Tile[]} tables */
function showCounts(tables) {
  const plays = tables.flatMap(({ play, state }) => (play && state !== "closed" ? [play] : []));
  const seats = plays.flatMap((play) => play.seats);
  const cashSeats = plays.flatMap((play) => (play.tournament ? [] : play.seats));
  const counts = [
    ["Tables open", `${plays.length} of ${tables.length}`],
    ["Players", seats.filter(({ open }) => !open).length],
    ["Open seats", cashSeats.filter(({ open }) => open).length],
    ["Hands, last hour", tables.reduce((sum, { hands }) => sum + hands, 0).toLocaleString("en")],
  ];
  redraw(byId("counts"), counts, () =>
    counts.map(([title, figure]) => h("div", h("dt", title), h("dd", figure))),
  );
}

/**
 * One line for each trouble, however many tables have it.
 * @param {Tile[]} tables
 */
function showAttention(tables) {
  /** @type {Map<string, (Trouble & { name: string })[]>} */
  const byTitle = new Map();
  for (const { name, troubles } of tables) {
    for (const trouble of troubles) {
      byTitle.set(trouble.title, [...(byTitle.get(trouble.title) ?? []), { ...trouble, name }]);
    }
  }
  const list = byId("attention");
  const unfolded = list.querySelector("details[open] b")?.textContent;
  redraw(list, [...byTitle], () =>
    [...byTitle].map(([title, all]) => {
      const lines = all.map(({ name, detail }) => `${name}: ${detail}`);
      let gist = all.length > 1 ? all.map(({ name }) => name).join(", ") : lines[0];
      if (all.length > MOST_NAMES) gist = `${all.length} tables`;
      return h(
        "details",
        { name: "trouble", open: title === unfolded },
        h("summary", h("span.sign", "!"), h("b", title), h("span.name", gist)),
        h(
          "ul",
          lines.map((line) => h("li", line)),
        ),
      );
    }),
  );
}
