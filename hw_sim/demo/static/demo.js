// The simulated table beside the dealer's screen.

/** @import { Fixtures, LaidCard, Scene } from "../room.js" */

import { byId, card, fill, h, redraw } from "/static/dom.js";
import { post } from "/static/link.js";

const POLL = 70; // ms; the lamps change five times a second
const LAMPS = ["turn", "hand", "chips"];

const screen = byId("screen");

/**
 * A name as a label: "power_cut" becomes "Power cut".
 * @param {string} name
 */
const asLabel = (name) => name.replace(/[-_]/g, " ").replace(/^.|\bled\b/g, (s) => s.toUpperCase());

/**
 * @param {string} order
 * @param {string | HTMLElement} label
 * @param {string} [title]
 */
const chip = (order, label, title) => h("button", { "data-order": order, title }, label);

const places = Array.from({ length: 8 }, (_, i) => {
  const lamps = LAMPS.map((name) => h(`i.lamp.${name}`, { title: `The ${name} lamp` }));
  const name = h("bdi.name");
  const hand = h(".cards");
  const strip = h(".strip", { title: "From the left: the turn, hand and chips lamps" });
  const element = h(`.place.at-${i + 1}`, hand, h(".plate", h("b", i + 1), name, lamps), strip);
  return { element, name, hand, lamps, strip };
});
byId("table").append(...places.map(({ element }) => element));

/** @param {LaidCard} card */
function laidCard({ face, down, mark, heard }) {
  const element = face ? card({ face }) : h("span.card.joker", { title: "Joker" }, h("b", "★"));
  element.classList.toggle("down", down);
  element.classList.toggle("heard", heard);
  if (mark) element.classList.add(mark);
  return element;
}

/**
 * Draw an LED at full brightness. A real one that is dimmed still outshines a screen.
 * @param {number[]} colour
 */
function led(colour) {
  const brightest = Math.max(...colour);
  const element = h(brightest ? "i.lit" : "i");
  if (brightest) element.style.color = `rgb(${colour.map((part) => (255 * part) / brightest)})`;
  return element;
}

let beepsHeard = Infinity; // so that beeps from before the page was opened are not shown
let buzzerTimer = 0;
let switchesShown = "";

/** @param {Scene} scene */
function draw(scene) {
  for (const [i, seat] of scene.seats.entries()) {
    const { element, name, hand, lamps, strip } = places[i];
    element.classList.toggle("empty", !seat.seated);
    element.classList.toggle("amiss", seat.amiss);
    name.textContent = seat.name;
    hand.dataset.spot = seat.spot ?? "";
    hand.dataset.order = seat.may_muck ? `muck ${i + 1}` : "";
    hand.title = seat.may_muck ? "Throw this hand into the muck" : "";
    redraw(hand, seat.cards, () => seat.cards.map(laidCard));
    for (const [lamp, lit] of seat.lamps.entries()) lamps[lamp].classList.toggle("lit", lit);
    redraw(strip, seat.strip, () => seat.strip.map(led));
  }
  redraw(byId("middle"), scene.piles, () =>
    scene.piles.map(({ name, cards, spot }) =>
      h(".pile", h(".cards", { "data-spot": spot }, cards.map(laidCard)), name),
    ),
  );
  byId("stub").textContent = `Shoe · ${scene.shoe}`;
  byId("legend").hidden = !scene.switches.seat_readers;
  if (JSON.stringify(scene.switches) !== switchesShown) showFixtures(scene.switches);
  byId("autoplay").ariaChecked = String(scene.autoplay);
  byId("autoplay").dataset.order = scene.autoplay ? "autoplay off" : "autoplay on";
  byId("hurry").hidden = !scene.hurry;
  byId("hurry").textContent = scene.hurry;
  const active = [`mistake ${scene.wanted}`, ...scene.faults.map((name) => `fault ${name}`)];
  for (const button of document.querySelectorAll(".chips button")) {
    button.ariaPressed = String(active.includes(button.getAttribute("data-order") ?? ""));
  }
  showNews(scene.news, scene.hint);

  if (scene.beeps > beepsHeard) {
    byId("buzzer").classList.add("sounding");
    clearTimeout(buzzerTimer);
    buzzerTimer = setTimeout(() => byId("buzzer").classList.remove("sounding"), 700);
  }
  beepsHeard = scene.beeps;
}

/** @param {string} news */
function showNews(news, hint = "") {
  redraw(byId("news"), [news, hint], () => [h("strong", news), " ", h("span", hint)]);
}

async function poll() {
  try {
    const response = await fetch("/sim");
    draw(await response.json());
    setTimeout(poll, POLL);
  } catch {
    showNews("The demo has stopped.");
    setTimeout(poll, 1000);
  }
}

addEventListener("click", ({ target, detail }) => {
  if (!(target instanceof Element)) return;
  const order = target.closest("[data-order]")?.getAttribute("data-order");
  if (order) post("/sim", { order });
  if (order?.startsWith("switch")) document.body.classList.add("switching");
  const byMouse = detail > 0;
  if (byMouse) screen.focus(); // so that the keyboard still works the dealer's keys
});

/** @param {Scene["switches"]} switches */
async function showFixtures(switches) {
  switchesShown = JSON.stringify(switches);
  document.body.classList.remove("switching");
  for (const button of document.querySelectorAll("header button")) {
    const on = switches[button.getAttribute("data-order")?.split(" ")[1] ?? ""];
    button.toggleAttribute("hidden", on === undefined);
    button.ariaChecked = String(on);
  }
  const fixtures = await fetch("/sim/fixtures");
  /** @type {Fixtures} */
  const { shoe, faults, mistakes, staff } = await fixtures.json();
  byId("kind").textContent = shoe === "camera" ? shoe : shoe.toUpperCase();
  fill(
    byId("pins"),
    "PINs: ",
    Object.entries(staff).map(([name, pin]) => h("span", `${name} `, h("b", pin))),
  );
  fill(
    byId("faults"),
    faults.map((name) => chip(`fault ${name}`, asLabel(name))),
    chip("power", "Power cut"),
    chip("mend", h("b", "✓ Mend all")),
  );
  fill(
    byId("mistakes"),
    Object.entries(mistakes).map(([name, summary]) =>
      chip(`mistake ${name}`, asLabel(name), summary),
    ),
  );
}

screen.focus();
poll();
