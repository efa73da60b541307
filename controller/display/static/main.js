// The dealer's page. It knows no poker: it draws each view, and sends back presses.

/** @import { Answer, Menu, Offer, Press, Texts, View } from "../wire.js" */

import { byId, fill, h } from "./dom.js";
import { collect, opensAtOnce } from "./form.js";
import { objection, watchStrokes } from "./guard.js";
import { keyCard, keysTheCard } from "./keying.js";
import { watchKeys } from "./keypad.js";
import { listen, post } from "./link.js";
import { list } from "./pads.js";
import { dismiss, refuse } from "./refusal.js";
import { closeSheet, currentSheet, openSheet, showSheet } from "./sheet.js";
import { drawTable } from "./table.js";

/**
 * What the buttons do. `leave` is where Go back leads from a sheet that they open.
 * @typedef {object} Actions
 * @property {(offer: Offer | undefined, leave?: () => void) => void} take
 * @property {(offer: Offer | undefined) => void} bet takes Fold, Check/Call or Bet/Raise
 * @property {(menu: Menu, leave?: () => void) => void} browse
 * @property {() => void} resume returns to what the step itself shows
 *
 * @typedef {(press: Press) => Promise<Answer | null>} Send
 */

/** @type {View | null} null while the controller is lost */
let view = null;
/** @type {Texts} the controller sends these before its first view */
let texts;
let untouched = false; // a sheet has opened by itself, and nobody has pressed anything since

/** @type {Send} An open sheet waits for the answer, and closes if the press is accepted. */
async function send(press) {
  const sheet = currentSheet();
  if (sheet?.sending) {
    refuse(texts.page.busy);
    return null;
  }
  if (sheet) sheet.sending = true;
  const answer = await post("/press", press);
  if (sheet) sheet.sending = false;

  if (answer?.ok) {
    if (currentSheet() === sheet) closeSheet();
  } else if (view) {
    refuse(answer?.refusal.text ?? texts.page.busy);
  }
  return answer;
}

/** @type {Actions} */
const actions = {
  take(offer, leave = closeSheet) {
    if (!view) return;
    if (!offer) refuse(texts.page.idle_key);
    else if (offer.refusal) refuse(offer.refusal);
    else if (keysTheCard(offer, view)) keyCard(offer, view, texts, send, actions);
    else collect(offer, view, texts, send, leave);
  },

  bet(offer) {
    // Even a refused bet is news: it tells a table that waits for a card that the street is out.
    if (view && offer?.refusal) send({ prompt: view.prompt, key: offer.key, answers: {} });
    else actions.take(offer);
  },

  browse(menu, leave = closeSheet) {
    const offers = view?.menus[menu];
    if (!offers?.length) return refuse(texts.page.idle_key);
    const tiles = offers.map(({ key, label, refusal, needs }) => ({
      value: key,
      label,
      refusal,
      note: needs && texts.page[`needs_${needs}`],
    }));
    const body = list(tiles, texts, (key) => {
      const offer = offers.find((each) => each.key === key);
      actions.take(offer, () => actions.browse(menu, leave));
    });
    openSheet();
    showSheet({ title: texts.menus[menu], body, back: leave }, texts);
  },

  resume() {
    closeSheet();
    const offer = view && opensAtOnce(view);
    untouched = Boolean(offer);
    if (offer) actions.take(offer);
  },
};

/** @param {View} next */
function show(next) {
  const samePrompt = next.prompt === view?.prompt;
  view = next;
  byId("lost").hidden = true;
  drawTable(view, texts, actions);
  document.body.dataset.prompt = String(view.prompt);

  const sheet = currentSheet();
  if (samePrompt) {
    sheet?.follow?.(view);
    return;
  }
  if (sheet && !sheet.sending && !untouched) refuse(texts.page.changed);
  actions.resume();
}

function lost() {
  view = null;
  closeSheet();
  dismiss();
  // Before the first message the dealer's language is not known.
  const title = texts?.page.lost ?? "No connection to the controller";
  const cover = byId("lost");
  fill(cover, h("span.sign", "!"), h("h1", title), h("p", texts?.page.lost_advice));
  cover.hidden = false;
}

/**
 * Sees each click before its button does, and stops one that must not count.
 * @param {MouseEvent} event
 */
function screenClick(event) {
  const button = event.target instanceof Element && event.target.closest("button");
  if (!button) return;
  if (!view) return event.stopPropagation();
  const why = objection(button, view.prompt);
  if (why) {
    event.stopPropagation();
    refuse(texts.page[why]);
  } else {
    untouched = false;
    dismiss();
  }
}

watchStrokes(() => view?.prompt);
watchKeys(() => (currentSheet() ? ["sheet"] : ["menus", "stage", "keys"]).map(byId));
addEventListener("click", screenClick, { capture: true });
addEventListener("contextmenu", (event) => event.preventDefault());
addEventListener("resize", () => view && show(view));
listen((message) => {
  if (message.type === "texts") texts = message;
  else if (message.type === "view") show(message);
  else if (message.type === "refusal") refuse(message.text);
}, lost);
