// Asks an offer's questions one at a time on the sheet, then sends the answers as one press.

/** @import { Ask, Offer, Option, PostedPress as Press, Texts, Value, View } from "../wire.js" */
/** @import { Send } from "./main.js" */
/** @import { Done } from "./pads.js" */

import { fill, fit, h } from "./dom.js";
import { keyboard } from "./keyboard.js";
import * as pads from "./pads.js";
import { cardPicker } from "./picker.js";
import { refuse } from "./refusal.js";
import { closeSheet, currentSheet, openSheet, showSheet } from "./sheet.js";

const ABANDONED = 60_000; // ms after which a PIN is no longer kept

/**
 * @typedef {object} Pad
 * @property {HTMLElement} element
 * @property {() => boolean} [back] goes back within the pad, or returns false if it is at its start
 *
 * @typedef {object} Question
 * @property {string} label
 * @property {Ask | "who" | "pin" | "reason"} about one of the offer's asks, or a field of the press
 * @property {(done: Done) => Pad} draw
 * @property {Option} [only] the only possible answer, in which case the question is skipped
 */

/**
 * The offer whose form opens by itself, at a step where the dealer can only answer a question. An
 * offer without a question is never returned, because opening it would press it.
 * @param {View} view
 */
export function opensAtOnce({ step, choices }) {
  const first = choices.at(0);
  if (!first || first.refusal || !["key_card", "show", "count"].includes(step.kind)) return null;
  const hasQuestion = first.asks.some((ask) => ask.kind !== "choice" || ask.options.length > 1);
  return hasQuestion ? first : null;
}

/**
 * Ask an offer's questions, then send one press, which names the prompt that `view` was showing.
 * @param {Offer} offer
 * @param {View} view
 * @param {Texts} texts
 * @param {Send} send
 * @param {() => void} leave goes back from the first question
 * @param {Record<string, Value>} [answered] what was entered before the floor was asked for
 */
export function collect(offer, view, texts, send, leave, answered = {}) {
  const asks = offer.asks.map((ask) => askQuestion(ask, texts));
  const staff = staffQuestions(offer, view, texts);
  // Someone who changes a PIN expects to give the old one first.
  const questions = asks.some(isPin) ? [...staff, ...asks] : [...asks, ...staff];
  /** @type {Map<Question, { value: Value, label: string | null }>} */
  const given = new Map();
  for (const question of questions) {
    if (question.only) given.set(question, question.only);
  }
  const toAsk = questions.filter((question) => !question.only);
  if (!toAsk.length) {
    send(press()).then((refusal) => refusal?.about === "floor" && askTheFloor());
    return;
  }

  const sheet = openSheet();
  const answersStep = offer.key === opensAtOnce(view)?.key;
  let abandonTimer = 0;
  if (!answersStep) sheet.entering = offer.label;
  showQuestion(0);

  /** @param {number} index */
  function showQuestion(index) {
    const question = toAsk[index];
    given.delete(question);
    const pad = question.draw((value, label) => {
      if (sheet.sending) return refuse(texts.page.doubled);
      given.set(question, { value, label });
      sheet.entering = offer.label;
      const next = toAsk.findIndex((each) => !given.has(each));
      if (next >= 0) showQuestion(next);
      else submit();
    });
    const back = () => {
      if (pad.back?.()) return;
      if (index > 0) showQuestion(index - 1);
      else leave();
    };

    clearTimeout(abandonTimer);
    if ([question, ...given.keys()].some(isPin)) abandonTimer = setTimeout(abandon, ABANDONED);
    const { label } = question;

    const earlier = questions.slice(0, questions.indexOf(question));
    showSheet(
      {
        asks: nameOf(question),
        context: answersStep && view.step.text !== label ? view.step.text : offer.label,
        trail: earlier.flatMap((each) => given.get(each)?.label || []),
        title: label,
        body: pad.element,
        back,
      },
      texts,
    );
  }

  function abandon() {
    if (currentSheet() === sheet) closeSheet();
  }

  /** The table replied that this needs the floor. Keep the answers, and ask for a floor PIN. */
  function askTheFloor() {
    collect({ ...offer, asks: [], needs: "floor" }, view, texts, send, leave, press().answers);
  }

  function press() {
    const answers = { ...answered };
    /** @type {Press} */
    const press = { prompt: view.prompt, key: offer.key, answers };
    for (const [{ about }, { value }] of given) {
      if (typeof about === "string") press[about] = String(value);
      else answers[about.name] = value;
    }
    return press;
  }

  /** Send the press. If it is refused, ask again for the answer at fault, and for any PIN. */
  async function submit() {
    const refusal = await send(press());
    if (currentSheet() !== sheet) return;
    if (refusal?.about === "floor") return askTheFloor();
    for (const question of toAsk.filter(isPin)) given.delete(question);
    const pin = toAsk.findIndex(isPin);
    const atFault = toAsk.findIndex((each) => nameOf(each) === refusal?.about && !isPin(each));
    if (atFault >= 0) showQuestion(atFault);
    else showQuestion(pin >= 0 ? pin : toAsk.length - 1);
  }
}

/** @param {Question} question */
const nameOf = ({ about }) => (typeof about === "string" ? about : about.name);

/** @param {Question} question */
const isPin = ({ about }) => (typeof about === "string" ? about : about.kind) === "pin";

/**
 * @param {Ask} ask
 * @param {Texts} texts
 * @returns {Question}
 */
function askQuestion(ask, texts) {
  const question = { about: ask, label: ask.label };
  switch (ask.kind) {
    case "choice":
      return { ...question, ...oneOf(ask.options, texts, ask.always) };
    case "amount":
      return { ...question, draw: (done) => ({ element: pads.amount(ask.default, texts, done) }) };
    case "number":
      return { ...question, draw: (done) => ({ element: pads.number(texts, done) }) };
    case "time":
      return { ...question, draw: (done) => ({ element: pads.time(texts, done) }) };
    case "pin":
      return { ...question, draw: (done) => ({ element: pads.pin(texts, done) }) };
    case "card":
      return { ...question, draw: cardPicker };
    case "text":
      return {
        ...question,
        draw: (done) => ({ element: keyboard({ optional: true }, texts, done) }),
      };
  }
}

/**
 * The questions for an offer that needs staff: name, PIN and, for the floor, a reason.
 * @param {Offer} offer
 * @param {View} view
 * @param {Texts} texts
 */
function staffQuestions({ needs }, { staff }, texts) {
  if (!needs) return [];
  const { page } = texts;
  const allowed = staff.filter(({ role }) => role === "floor" || needs === "dealer");
  const names = allowed.map(({ name }) => ({ value: name, label: name }));
  /** @type {Question[]} */
  const questions = [
    { about: "who", label: names.length ? page.who : page.nobody, ...oneOf(names, texts) },
    { about: "pin", label: page.pin, draw: (done) => ({ element: pads.pin(texts, done) }) },
  ];
  if (needs === "floor") {
    questions.push({ about: "reason", label: page.reason, draw: (done) => reason(texts, done) });
  }
  return questions;
}

/**
 * @param {Option[]} options
 * @param {Texts} texts
 * @param {boolean} [always] whether to ask even if there is only one
 * @returns {Pick<Question, "only" | "draw">}
 */
function oneOf(options, texts, always = false) {
  const tiles = options.map((option) => ({ ...option, note: option.refusal }));
  return {
    only: options.length === 1 && !always ? options[0] : undefined,
    draw: (done) => ({ element: pads.list(tiles, texts, done) }),
  };
}

/**
 * The usual reasons, and behind the last tile a keyboard for any other.
 * @param {Texts} texts
 * @param {Done} done
 * @returns {Pad}
 */
function reason(texts, done) {
  const element = h(".reason");
  const options = [
    ...texts.reasons.map((text) => ({ value: text, label: text })),
    { value: "", label: texts.page.other_reason },
  ];
  let typing = false;

  function showList() {
    typing = false;
    const list = pads.list(options, texts, (value, label) => (value ? done(value, label) : type()));
    fit(fill(element, list));
  }

  function type() {
    typing = true;
    fill(element, keyboard({ optional: false }, texts, done));
  }

  showList();
  return {
    element,
    back() {
      if (!typing) return false;
      showList();
      return true;
    },
  };
}
