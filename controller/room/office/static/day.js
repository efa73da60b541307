// A gaming day's figures: totals, charts by the hour, and sheets that sort by any column.

/** @import { Cell, Chart, Day, Sheet } from "../wire.js" */
/** @import { Params } from "./places.js" */

import { byId, fill, h, redraw, svg } from "/static/dom.js";
import { nothing } from "./parts.js";
import { address, Requester } from "./places.js";

const requester = new Requester();
const picker = /** @type {HTMLInputElement} */ (byId("day-date"));
picker.onchange = () => {
  // While a year is being typed it passes through 0002, 0020 and 0202.
  if (picker.value >= "1969") location.hash = address("day", { date: picker.value });
};

/** @type {Record<string, { column: number, falling: boolean } | undefined>} */
const orders = {};

/** @param {Params} params */
export function showDay({ date }) {
  requester.ask("/day", { date }, (/** @type {Day | string} */ day) => {
    if (typeof day === "string") {
      fill(byId("day-title"));
      redraw(byId("figures"), day, () => nothing(day));
      return;
    }
    fill(byId("day-title"), h("h2", day.title), h("p", day.hours));
    if (document.activeElement !== picker) picker.value = day.date;
    linkTo(byId("day-before"), day.before);
    linkTo(byId("day-after"), day.after);
    redraw(byId("figures"), day, () => figures(day));
  });
}

/**
 * @param {HTMLElement} link
 * @param {string | null} date
 */
function linkTo(link, date) {
  if (date) link.setAttribute("href", address("day", { date }));
  else link.removeAttribute("href");
}

/** @param {Day} day */
function figures({ totals, charts, sheets }) {
  if (!sheets.length) return nothing("Nothing was played on this day.");
  return [
    h(
      "dl.totals",
      totals.map(({ title, figures }) =>
        h(
          "div",
          h("dt", title),
          figures.map((figure) => h("dd", figure)),
        ),
      ),
    ),
    h("div.charts", charts.map(chart)),
    sheets.map(sheet),
  ];
}

/** @param {Chart} chart */
function chart({ title, peak, drawing }) {
  return h("figure", h("figcaption", h("h3", title), h("span", peak)), svg(drawing));
}

/** @param {Sheet} sheet */
function sheet(sheet) {
  const element = h("section.sheet", { "data-sheet": sheet.key });
  const draw = () =>
    fill(element, h("h3", sheet.title), table(sheet, draw), sheet.note && h("p", sheet.note));
  return draw();
}

/**
 * @param {Sheet} sheet
 * @param {() => unknown} sorted called when another order is chosen
 */
function table({ key, columns, rows }, sorted) {
  const order = orders[key];
  const numeric = columns.map((_, column) => rows.some((row) => row[column].value !== null));

  /** @type {(title: string, column: number) => HTMLElement} */
  const heading = (title, column) => {
    const chosen = order?.column === column ? order : null;
    const sort = h("button", { type: "button" }, title, chosen && (chosen.falling ? " ▼" : " ▲"));
    sort.onclick = () => {
      orders[key] = { column, falling: chosen ? !chosen.falling : numeric[column] };
      sorted();
    };
    const way = chosen && (chosen.falling ? "descending" : "ascending");
    return h(numeric[column] ? "th.figure" : "th", { "aria-sort": way }, sort);
  };

  /** @type {(cell: Cell, column: number) => HTMLElement} */
  const cell = ({ text, value, link, gauge }, column) => {
    if (link) {
      const anchor = h("a", { href: address(link.tab, link.values) }, text);
      return h(numeric[column] ? "td.figure" : "td", anchor);
    }
    if (!numeric[column]) return h("td", h("bdi", text));
    return h(
      "td.figure",
      { "data-nil": !value },
      h("span", gauge && svg(gauge), h("span", text || "–")),
    );
  };

  const shown = order ? rows.toSorted((a, b) => compare(a[order.column], b[order.column])) : rows;
  return h(
    "table",
    h("thead", h("tr", columns.map(heading))),
    h(
      "tbody",
      (order?.falling ? shown.toReversed() : shown).map((row) => h("tr", row.map(cell))),
    ),
  );
}

/** @type {(one: Cell, other: Cell) => number} */
const compare = (one, other) =>
  (one.value ?? 0) - (other.value ?? 0) ||
  one.text.localeCompare(other.text, "en", { numeric: true });
