// Keeps the timeline, the log and the moment on the same point in time.

import { byId } from "display/dom.js";
import { Lanes } from "trace/lanes.js";
import { Log } from "trace/log.js";
import { moment } from "trace/moment.js";
import { lastWhere } from "trace/search.js";

/** @type {import("../story.js").PageData} */
const story = JSON.parse(byId("data").textContent ?? "");
const entries = story.log;
/** The kind of entry that a click in a lane selects. @type {Record<string, string>} */
const KINDS = {
  Deeds: "deed",
  Screen: "screen",
  Faults: "fault",
  "In field": "pins",
  Looks: "reader",
  "To reader": "reader",
  "From reader": "reader",
};

const log = new Log(byId("log"), entries, select);
const canvas = /** @type {HTMLCanvasElement} */ (byId("lanes"));
const lanes = new Lanes(canvas, story.lanes, story.end, (at, lane) => {
  const now = lastWhere(entries, (entry) => entry.at <= at);
  const index = entries.findLastIndex(
    (entry) => entry.at <= at && (entry.kind === KINDS[lane] || entry.more.lane === lane),
  );
  show(index < 0 ? now : index, now, at);
});

/**
 * Select an entry. For a test's action, show the table as it was once the action had ended.
 * @param {number} index
 */
function select(index) {
  const { at, end, kind } = entries[index];
  let now = index;
  while (kind === "deed" && entries[now + 1]?.at <= end && entries[now + 1].kind !== "deed") now++;
  show(index, now, kind === "deed" ? end : at);
}

/** @param {number} index @param {number} now the last entry that has happened @param {number} at */
function show(index, now, at) {
  const entry = entries[index];
  log.select(index);
  lanes.point(at, entry ? [entry.at, entry.end] : [at, at]);
  byId("moment").replaceChildren(...moment(story, now, at, entry?.more.frames && entry));
}

function filter() {
  const boxes = /** @type {HTMLInputElement[]} */ ([...document.getElementsByName("kind")]);
  const kinds = boxes.filter((box) => box.checked).map((box) => box.value);
  log.filter(kinds, /** @type {HTMLInputElement} */ (byId("search")).value);
}

const troubles = [...entries.keys()].filter((index) => entries[index].tone === "bad");
byId("trouble").hidden = !troubles.length;
byId("trouble").onclick = () => select(troubles.find((p) => p > log.selected) ?? troubles[0]);
byId("journal").oninput = filter;
byId("closer").onclick = () => lanes.zoom(1 / 3);
byId("farther").onclick = () => lanes.zoom(3);
byId("fit").onclick = () => lanes.fit();
byId("log").ondblclick = () => lanes.fit();
byId("whole").onclick = () => lanes.show(0, story.end);
document.onkeydown = (event) => {
  const rows = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10 }[event.key];
  if (rows) {
    event.preventDefault();
    log.step(rows);
  }
};

// The page opens on the failure or, without one, on the test's last action.
const failure = entries.findIndex((entry) => entry.kind === "deed" && entry.tone === "bad");
const last = failure < 0 ? entries.findLastIndex((entry) => entry.kind === "deed") : failure;
if (last < 0) show(entries.length - 1, entries.length - 1, story.end);
else select(last);
