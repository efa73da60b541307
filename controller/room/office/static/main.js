// The office page: three tabs under one bar, and the calls for the floor above them all.

/** @import { Message, Room } from "../wire.js" */

import { byId, h, redraw } from "/static/dom.js";
import { listen } from "/static/link.js";
import { showCalls } from "./calls.js";
import { showDay } from "./day.js";
import { followRoom, showHands } from "./hands.js";
import { get, place, rememberAddress } from "./places.js";
import { showTiles } from "./tiles.js";

const REFRESH = 15_000; // ms between readings of a day's figures, or of a search
const POLL = 700; // ms between readings of the room, while there is no socket
const PATIENCE = 2000; // ms for the answer to one
const TABS = ["room", "day", "hands"];

let live = false;
let hasSocket = true;
let polling = false;
/** @type {string[]} the tables that were calling for the floor when the room was last heard */
let calling = [];

/** @param {boolean} [again] true for a periodic refresh of the same address */
function showTab(again = false) {
  const { tab, params } = place(TABS);
  rememberAddress(tab);
  for (const name of TABS) byId(name).hidden = !live || name !== tab;
  for (const link of byId("bar").querySelectorAll("a")) {
    link.ariaCurrent = link.dataset.tab === tab ? "page" : null;
  }
  if (live && tab === "day") showDay(params, again);
  if (live && tab === "hands") showHands(params, again);
}

/** @param {Room} room */
function showRoom(room) {
  redraw(byId("clock"), room.clock, () => room.clock);
  byId("simulated").hidden = !room.simulated;
  calling = room.tables.filter(({ call }) => call).map(({ name }) => name);
  showCalls(room.tables);
  showTiles(room.tables);
  followRoom(room);
  if (!live) {
    live = true;
    byId("lost").hidden = true;
    showTab();
  }
}

/**
 * Hide everything that could be mistaken for the room's current state, and say why.
 * @param {string} title
 * @param {string} why
 */
function showLost(title, why) {
  live = false;
  showTab();
  showCalls([]);
  redraw(byId("clock"), null, () => null);
  document.title = title;
  byId("lost").hidden = false;
  redraw(byId("lost"), [title, why, calling], () => [
    h("span.sign", "!"),
    h("h2", title),
    h("p.why", why),
    calling.length > 0 && h("p", h("b", `Still calling when last heard: ${calling.join(", ")}`)),
    h(
      "p",
      "The tables play on, but no call for the floor shows here. This page comes back by itself.",
    ),
  ]);
}

/** @param {Message} message */
function show(message) {
  if (message.type === "room") showRoom(message);
  if (message.type === "lost") showLost("No connection to the room's database", message.why);
}

/** A browser is not told why a socket failed. The server may only have too many, so ask it. */
async function pollUntilSocket() {
  hasSocket = false;
  if (polling) return;
  polling = true;
  while (!hasSocket) {
    const message = await get("/room", AbortSignal.timeout(PATIENCE))
      .then((response) => response.json())
      .catch(() => null);
    if (hasSocket) break;
    if (message) show(message);
    else showLost("No connection to the office's server", "Is doorcard room serve running?");
    await new Promise((done) => setTimeout(done, POLL));
  }
  polling = false;
}

addEventListener("hashchange", () => showTab());
setInterval(() => showTab(true), REFRESH);

const signOut = byId("sign-out");
signOut.hidden = location.protocol !== "https:";
signOut.onclick = async () => {
  await fetch("/sign-out", { method: "POST" });
  location.reload();
};

listen((/** @type {Message} */ message) => {
  hasSocket = true;
  show(message);
}, pollUntilSocket);
