// The dealer's page. It knows no poker: it draws each view, and sends back presses.

import { byId, fill, h } from "./dom.js";
import { watchKeys } from "./keypad.js";
import { listen, post } from "./link.js";
import { dismiss, refuse } from "./refusal.js";
import { browse, closeSheet, collect, openSheet, opensAtOnce } from "./sheet.js";
import { drawTable } from "./table.js";

const BOUNCE = 250; // ms

let view = null; // null while the controller is lost
let texts = null;
let unbidden = false; // a form has opened by itself, and nobody has touched it
let touched = null; // the prompt that was showing when a finger came down

async function send(press) {
  const answer = await post("/press", press);
  if (!answer?.ok && view) refuse(answer?.refusal.text ?? texts.page.busy);
  return { ok: answer?.ok, prompt: view?.prompt, why: answer?.refusal?.template ?? "" };
}

const hands = {
  take(offer) {
    if (!offer || offer.refusal) refuse(offer?.refusal ?? texts.page.idle_key);
    else collect(offer, view, texts, send);
  },
  browse(menu) {
    if (view.menus[menu]?.length) browse(menu, view, texts, send);
    else refuse(texts.page.idle_key);
  },
};

function show(next) {
  const moved = next.prompt !== view?.prompt;
  view = next;
  byId("lost").hidden = true;
  drawTable(view, texts, hands);
  document.body.dataset.prompt = view.prompt;
  if (!moved) return;

  const form = openSheet();
  if (form && !form.sending && !unbidden) refuse(texts.page.changed);
  closeSheet();
  const first = opensAtOnce(view);
  unbidden = Boolean(first);
  if (first) hands.take(first);
}

function lost() {
  view = null;
  closeSheet();
  dismiss();
  // Before the first message the dealer's language is not known.
  const { lost = "No connection to the controller", lost_advice } = texts?.page ?? {};
  fill(byId("lost"), h("span.sign", "!"), h("h1", lost), h("p", lost_advice)).hidden = false;
}

let last = { at: -Infinity };

/** Stop a click that cannot have been meant for the button that it landed on. */
function screenClick(event) {
  const button = event.target.closest("button");
  if (!button) return;
  const place = event.isTrusted ? [event.x >> 5, event.y >> 5].join() : button.dataset.pad;
  // The table sees doubled keys for itself, but not one that falls on the sheet's next question,
  // or through a closing sheet onto Fold.
  const inSheet = Boolean(openSheet());
  const again = place === last.place && event.timeStamp - last.at < BOUNCE;
  const doubled =
    again && button !== last.button && (inSheet || last.inSheet) && !last.button.matches(".letter");
  const stale = event.isTrusted && event.detail > 0 && touched !== view?.prompt;
  last = { at: event.timeStamp, place, button, inSheet };
  unbidden = false;
  dismiss();
  if (view && !doubled && !stale) return;
  event.stopPropagation();
  if (view) refuse(stale ? texts.page.changed : texts.page.doubled);
}

addEventListener("pointerdown", () => (touched = view?.prompt), true);
addEventListener("click", screenClick, true);
addEventListener("contextmenu", (event) => event.preventDefault());
addEventListener("resize", () => view && drawTable(view, texts, hands));
watchKeys(() => (openSheet() ? [byId("sheet")] : ["menus", "stage", "keys"].map(byId)));
listen({
  texts: (message) => (texts = message),
  view: show,
  refusal: ({ text }) => refuse(text),
  lost,
});
