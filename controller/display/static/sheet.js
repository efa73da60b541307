// The sheet that covers the felt: a menu, or an offer's questions one after another.

import { button, byId, card, fill, fit, h } from "./dom.js";
import * as pads from "./pads.js";
import { refuse } from "./refusal.js";

const ABANDONED = 60_000; // ms after which a PIN is no longer kept

const sheet = byId("sheet");
let open = null; // { prompt, sending }
let abandon;

export const openSheet = () => open;

export function closeSheet() {
  open = null;
  clearTimeout(abandon);
  fill(sheet).hidden = true;
}

function show({ context, trail = [], hand, question, body, back, texts }) {
  sheet.hidden = false;
  fill(
    sheet,
    h(
      "header",
      button(".back", { pad: "/", also: "Escape", act: back }, texts.page.back),
      h(
        ".titles",
        context &&
          h(
            "p.fit",
            h("span", context),
            trail.map((text) => h("bdi.name", text)),
          ),
        h("h2.fit", { id: "question" }, h("span", question)),
      ),
      hand,
      button(".close", { act: closeSheet }, h("span", { "aria-label": texts.page.cancel }, "✕")),
    ),
    body,
  );
  fit(sheet);
}

export function browse(menu, view, texts, send) {
  const offers = view.menus[menu];
  const items = offers.map(({ key, label, refusal, needs }) => ({
    value: key,
    label,
    refusal,
    note: needs && texts.page[`needs_${needs}`],
  }));
  const take = (key) => {
    const offer = offers.find((offer) => offer.key === key);
    collect(offer, view, texts, send, () => browse(menu, view, texts, send));
  };
  open = { prompt: view.prompt };
  show({
    question: texts.menus[menu],
    body: pads.list(items, texts, take),
    back: closeSheet,
    texts,
  });
}

/** At some steps there is nothing to do but answer. Opening that choice must never press it. */
export function opensAtOnce({ step, choices: [first] }) {
  const asks = first?.asks.some((ask) => ask.kind !== "choice" || ask.options.length > 1);
  return ["key_card", "count"].includes(step.kind) && asks && !first.refusal ? first : null;
}

/** What an offer wants to know. A question with `only` one answer is not put. */
function questionsOf(offer, view, texts) {
  const { page } = texts;
  const choice = (items) => ({
    only: items.length === 1 && items[0],
    draw: (done) => pads.list(items, texts, done),
  });
  const kinds = {
    choice: (ask) => choice(ask.options),
    amount: (ask) => ({ draw: (done) => pads.amount(ask.default, texts, done) }),
    card: () => ({ draw: (done, again) => pads.cardPicker(texts, done, again) }),
    text: () => ({ draw: (done) => pads.text({ optional: true }, texts, done) }),
  };
  const questions = offer.asks.map((ask) => ({
    ask: ask.name,
    kind: ask.kind,
    label: ask.label,
    ...kinds[ask.kind](ask),
  }));
  if (offer.needs) {
    const staff = view.staff.filter(({ role }) => role === "floor" || offer.needs === "dealer");
    const names = staff.map(({ name }) => ({ value: name, label: name }));
    questions.push(
      { field: "who", label: names.length ? page.who : page.nobody, ...choice(names) },
      { field: "pin", label: page.pin, draw: (done) => pads.pin(texts, done) },
    );
  }
  if (offer.needs === "floor") {
    questions.push({
      field: "reason",
      label: page.reason,
      draw: (...how) => reason(texts, ...how),
    });
  }
  return questions;
}

/** The hand that a card is keyed for, since the sheet hides the felt. */
function handOf({ step, seats }) {
  const cards = seats[step.seat - 1]?.cards.map(card);
  cards?.[step.slot]?.classList.add("asked");
  return cards && h(".cards", cards);
}

function reason(texts, done, again) {
  const items = [
    ...texts.reasons.map((text) => ({ value: text, label: text })),
    { value: "", label: texts.page.other_reason },
  ];
  const box = h(".reason");
  const ready = () => {
    again(null);
    fit(
      fill(
        box,
        pads.list(items, texts, (text) => (text ? done(text, text) : typed())),
      ),
    );
  };
  const typed = () => {
    again(ready);
    fill(box, pads.text({ optional: false }, texts, done));
  };
  ready();
  return box;
}

/** Put an offer's questions, then send one press for the prompt of `view`, where it was begun. */
export function collect(offer, view, texts, send, leave = closeSheet) {
  const questions = questionsOf(offer, view, texts);
  const put = questions.filter((question) => !question.only);
  const given = new Map(questions.filter((q) => q.only).map((q) => [q, q.only]));
  const { step } = view;
  const answersStep = offer === opensAtOnce(view);
  const form = (open = { prompt: view.prompt, sending: false });

  function ask(index) {
    const question = put[index];
    if (!question) return submit();
    let within = null; // a question of two parts goes back to its first
    const done = (value, label) => {
      if (form.sending) return refuse(texts.page.busy);
      given.set(question, { value, label });
      ask(index + 1);
    };
    clearTimeout(abandon);
    if (["pin", "reason"].includes(question.field)) abandon = setTimeout(closeSheet, ABANDONED);
    const earlier = questions.slice(0, questions.indexOf(question));
    sheet.dataset.asks = question.ask ?? question.field;
    show({
      context: answersStep && step.text !== question.label ? step.text : offer.label,
      trail: earlier.map((q) => given.get(q).label).filter(Boolean),
      hand: answersStep && handOf(view),
      question: question.label,
      body: question.draw(done, (back) => (within = back)),
      back: () => (within ? within() : index ? ask(index - 1) : leave()),
      texts,
    });
  }

  async function submit() {
    const press = { prompt: form.prompt, key: offer.key, answers: {} };
    for (const [{ ask, field }, { value }] of given) {
      if (field) press[field] = value;
      else press.answers[ask] = value;
    }
    if (!put.length) {
      closeSheet();
      return send(press);
    }
    form.sending = true;
    const { ok, prompt, why } = await send(press);
    form.sending = false;
    if (open !== form) return;
    if (ok || prompt !== form.prompt) return closeSheet();
    // Refused: go back to the likely cause. Earlier answers are kept, but never a PIN.
    const amount = why && !why.includes("PIN");
    const cause = put.findIndex((q) => q.field === "pin" || (amount && q.kind === "amount"));
    ask(cause < 0 ? put.length - 1 : cause);
  }

  ask(0);
}
