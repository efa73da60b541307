// A gaming day: the report's own figures, in tables that sort by any column.

/** @import { Day } from "../wire.js" */
/** @import { Params } from "./places.js" */

import { byId, fill, h, redraw } from "/static/dom.js";
import { keepingPlace, nothing } from "./parts.js";
import { address, amendAddress, Requester } from "./places.js";

const requester = new Requester();
const [tab, figures] = ["day", "figures"].map(byId);
const picker = /** @type {HTMLInputElement} */ (byId("day-date"));

// The figures are the only markup that any of our pages parses. The server escapes every value.
const trusted = /** @type {any} */ (window).trustedTypes?.createPolicy("figures", {
  createHTML: String,
});

/** @type {Params} the date, and each sorted table's column, with a minus if the order is falling */
let params = {};
/** @type {Day | undefined} */
let shown;
/** @type {string | undefined} the date last taken from the picker, while that is in use */
let picked;

// A date that is being typed passes through many others. Only the first makes a step in history.
picker.onchange = () => {
  if (!picker.value || !picker.checkValidity()) return;
  location[picked ? "replace" : "assign"](address("day", { ...params, date: picker.value }));
  picked = picker.value;
};
picker.onblur = () => {
  picked = undefined;
};
byId("day-print").onclick = () => print();
tab.onscroll = () => {
  if (shown && !tab.hidden) sessionStorage.setItem(shown.date, String(tab.scrollTop));
};

/**
 * @param {Params} asked
 * @param {boolean} again true for a periodic refresh
 */
export function showDay(asked, again) {
  params = asked;
  if (params.date !== picked) picked = undefined; // the browser has gone back
  requester.ask("/day", { date: params.date }, (/** @type {Day | string} */ day) => {
    if (typeof day === "string") {
      shown = undefined;
      fill(byId("day-title"));
      for (const link of tab.querySelectorAll("header a[id]")) link.removeAttribute("href");
      redraw(figures, day, () => nothing(day));
      return;
    }
    shown = day;
    fill(byId("day-title"), h("h2", day.title), h("p", day.hours));
    const inUse = picked || (again && document.activeElement === picker);
    if (!inUse) picker.value = day.date;
    draw(day);
    if (!again) tab.scrollTop = Number(sessionStorage.getItem(day.date));
  });
}

/** @param {Day} day */
function draw(day) {
  for (const way of /** @type {const} */ (["before", "after"])) {
    const [link, date] = [byId(`day-${way}`), day[way]];
    if (date) link.setAttribute("href", address("day", { ...params, date }));
    else link.removeAttribute("href");
  }
  for (const kind of ["html", "csv"]) {
    const file = { href: `/day.${kind}?date=${day.date}`, download: `day-${day.date}.${kind}` };
    Object.assign(byId(`day-${kind}`), file);
  }
  keepingPlace(figures, () =>
    redraw(figures, [day.figures, params], () =>
      day.figures ? sortable(day.figures) : nothing("Nothing was played on this day."),
    ),
  );
}

/** @param {string} markup */
function sortable(markup) {
  const { body } = new DOMParser().parseFromString(
    trusted?.createHTML(markup) ?? markup,
    "text/html",
  );
  for (const table of body.querySelectorAll("table")) sort(table);
  return [...body.children];
}

/** @param {HTMLTableElement} table */
function sort(table) {
  const key = table.parentElement?.dataset.sheet ?? "";
  for (const [column, heading] of [...table.rows[0].cells].entries()) {
    const name = heading.textContent ?? "";
    const [rising, falling] = [name, `-${name}`].map((order) => params[key] === order);
    const button = h("button", { type: "button", "data-place": `${key} ${name}` }, name);
    const largestFirst = rising || (!falling && heading.matches(".figure"));
    button.onclick = () => {
      params = { ...params, [key]: largestFirst ? `-${name}` : name };
      amendAddress("day", params);
      if (shown) draw(shown);
    };
    fill(heading, button);
    if (rising || falling) {
      heading.ariaSort = rising ? "ascending" : "descending";
      const [body] = table.tBodies;
      const rows = [...body.rows].sort((a, b) => compare(a.cells[column], b.cells[column]));
      fill(body, rising ? rows : rows.reverse());
    }
  }
}

const alphabet = new Intl.Collator("en", { numeric: true });

/** @type {(one: HTMLElement, other: HTMLElement) => number} */
const compare = (one, other) =>
  Number(one.dataset.value) - Number(other.dataset.value) ||
  alphabet.compare(one.textContent ?? "", other.textContent ?? "");
