// The dealer's page. It knows no poker: it draws each view, and sends back presses.

/** @import { Menu, Offer, PostedPress as Press, Refusal, Texts, View } from "../wire.js" */

import { chooseAhead, preview } from "./ahead.js";
import { byId, fill, h } from "./dom.js";
import { noteFolds } from "./folds.js";
import { collect, opensAtOnce } from "./form.js";
import {
  notePromptChange,
  pauseTouches,
  pauseTouchesAndKeys,
  watchStrokes,
  whyIgnored,
} from "./guard.js";
import { keyCard, keysTheCard } from "./keying.js";
import { watchKeys } from "./keypad.js";
import { listen, post } from "./link.js";
import { openMenu } from "./menu.js";
import { dismiss, dismissBefore, refuse } from "./refusal.js";
import { closeSheet, currentSheet } from "./sheet.js";
import { drawTable } from "./table.js";

/**
 * What the buttons do. `leave` is where Go back leads from a sheet that they open.
 * @typedef {object} Actions
 * @property {(offer: Offer | undefined, leave?: () => void) => void} take
 * @property {(offer: Offer | undefined) => void} bet presses Fold, Check/Call or Bet/Raise
 * @property {(menu: Menu, leave?: () => void) => void} browse
 * @property {() => void} skipAhead asks which seat acts
 * @property {() => void} resume returns to what the step itself shows
 *
 * @typedef {(press: Press) => Promise<Refusal | null>} Send
 */

const READERS_FIRST = 1500; // ms for a card to land and be sighted, before the 52 cards open
const IN_MID_ENTRY = 1000; // ms in which a dealer may go on entering a card that a reader has shown

/** @type {View | null} null while there is no connection to a running table */
let view = null;
/** @type {Texts} the controller sends these before its first view */
let texts;
/** @type {Press | null} the last press, unless it has been refused */
let lastPress = null;
let readersTimer = 0; // runs while the seat readers have the first try at a card

/** @type {Send} An open sheet takes no other press until this one is refused. */
async function send(press) {
  const sheet = currentSheet();
  // The table would refuse a repeat as stale, which would hide that the first press worked.
  if (lastPress?.prompt === press.prompt && lastPress.key === press.key) {
    refuse(texts.page.doubled);
    return null;
  }
  if (sheet?.sending) {
    refuse(texts.page.busy);
    return null;
  }
  lastPress = press;
  if (sheet) sheet.sending = true;
  const answer = await post("/press", press);

  if (typeof answer !== "string" && answer.ok) {
    // The card picker stays open until the next view, which may ask for another card.
    if (currentSheet() === sheet && !sheet?.idleKey) closeSheet();
    return null;
  }
  if (sheet) sheet.sending = false;
  if (lastPress === press) lastPress = null;
  if (!view) return null;
  if (typeof answer === "string") {
    refuse(texts.page[answer]);
    return null;
  }
  if (answer.refusal) refuse(answer.refusal.text, answer.refusal.prompt);
  return answer.refusal;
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
    // A refused bet is still sent: it tells a table that waits for a card that the dealer has
    // finished dealing the street.
    if (view && offer?.refusal) send({ prompt: view.prompt, key: offer.key, answers: {} });
    else actions.take(offer);
  },

  browse(menu, leave = closeSheet) {
    if (!view?.menus[menu]?.length) return refuse(texts.page.idle_key);
    const reopen = () => actions.browse(menu, leave);
    openMenu(menu, view, texts, (offer) => actions.take(offer, reopen), leave);
  },

  skipAhead() {
    if (view) chooseAhead(view, texts, actions);
  },

  resume() {
    stopWaitingForReaders();
    const anySeatMayShow = view?.step.kind === "show" && view.step.seat === null;
    const offer = view && !anySeatMayShow && opensAtOnce(view);
    if (offer) actions.take(offer);
    else closeSheet();
  },
};

/** @param {View} next */
function show(next) {
  if (!next.seats.length) return cannotStart(next);
  const [before, sheet] = [view, currentSheet()];
  const samePrompt = next.prompt === before?.prompt;
  const cardsAreUp = Boolean(sheet?.idleKey);
  view = next;
  noteFolds(before, view);
  if (!samePrompt) giveReadersTime(view.step.awaits_reader && !cardsAreUp);
  byId("lost").hidden = true;
  const height = byId("felt").clientHeight;
  draw(view);
  // A notice that comes or goes moves the seats, and a tap meant for one could fold the next.
  const seatsMoved = byId("felt").clientHeight !== height;
  if (before && !sheet && seatsMoved && view.cards_only) pauseTouches();
  document.body.dataset.prompt = String(view.prompt);

  if (samePrompt) {
    sheet?.follow?.(view);
    return;
  }
  notePromptChange();
  preview(null);
  dismissBefore(view.prompt);
  if (sheet && !sheet.sending) {
    pauseTouchesAndKeys();
    // Name the form that was dropped, so that the dealer does not think that the press of a
    // physical button, which may have changed the prompt, was the one refused.
    if (sheet.entering) refuse(`${texts.page.dropped}: ${sheet.entering}`);
  }
  if (before?.step.awaits_reader && lastPress?.prompt !== before.prompt) {
    // A reader has answered, and a press meant for the card could now be a bet or a fold.
    pauseTouchesAndKeys(cardsAreUp ? IN_MID_ENTRY : undefined);
  }
  if (readersTimer) closeSheet();
  else actions.resume();
}

/** @param {View} shown */
function draw(shown) {
  const reading = { ...shown.step, text: texts.page.reading, details: [] };
  drawTable(readersTimer ? { ...shown, step: reading } : shown, texts, actions);
}

/**
 * Keep the 52 cards shut for a moment, or they would flash up on each street that the seat readers
 * show. Meanwhile the step's own button opens them at once.
 * @param {boolean} needed
 */
function giveReadersTime(needed) {
  if (!needed) {
    clearTimeout(readersTimer);
    readersTimer = 0;
    return;
  }
  readersTimer ||= setTimeout(() => {
    stopWaitingForReaders();
    if (currentSheet()) return;
    pauseTouchesAndKeys();
    actions.resume();
  }, READERS_FIRST);
}

function stopWaitingForReaders() {
  if (!readersTimer) return;
  giveReadersTime(false);
  if (view) draw(view);
}

function lost() {
  // Before the first message the dealer's language is not known.
  cover(texts?.page.lost ?? "No connection to the controller", texts?.page.lost_advice);
}

/** @param {View} next a view without seats, which says why the table cannot start */
function cannotStart({ step, language }) {
  document.documentElement.lang = language;
  const [remedy, ...cause] = step.details;
  cover(step.text, remedy, cause);
}

/**
 * Hide the table, and take no press until the next view of it.
 * @param {string} title
 * @param {string} [advice]
 * @param {string[]} [cause] for a technician, in English
 */
function cover(title, advice, cause = []) {
  view = null;
  closeSheet();
  dismiss();
  const lines = cause.map((line) => h("div", line));
  fill(
    byId("lost"),
    h("span.sign", "!"),
    h("h1", title),
    h("p", advice),
    lines.length > 0 && h(".cause", { lang: "en" }, lines),
  ).hidden = false;
}

/**
 * Runs before a button's own handler, and stops a click that guard.js says to ignore.
 * @param {MouseEvent} event
 */
function filterClick(event) {
  const button = event.target instanceof Element && event.target.closest("button");
  if (!button) return;
  if (!view) return event.stopPropagation();
  const why = whyIgnored(button, view.prompt);
  if (why) {
    event.stopPropagation();
    refuse(texts.page[why]);
  } else {
    dismiss();
  }
}

watchStrokes(() => view?.prompt);
watchKeys(
  () => (currentSheet() ? ["sheet"] : ["menus", "stage", "keys"]).map(byId),
  () => currentSheet()?.idleKey?.(),
);
addEventListener("click", filterClick, { capture: true });
addEventListener("contextmenu", (event) => event.preventDefault());
addEventListener("resize", () => view && show(view));
listen((message) => {
  const stalled = message.type === "beat" && message.stalled;
  fill(byId("stall"), stalled && h("p", texts.page.stalled)).hidden = !stalled;
  if (message.type === "texts") texts = message;
  else if (message.type === "view") show(message);
  else if (message.type === "refusal") refuse(message.text, message.prompt);
}, lost);
