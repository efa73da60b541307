// The log. Only the rows in sight exist, so that it is as quick for a long test as for a short.

import { lastWhere, make } from "trace/dom.js";

/** @import { Entry } from "./story.js" */

const ROW = 24; // pixels

export class Log {
  /**
   * @param {HTMLElement} box
   * @param {Entry[]} entries
   * @param {(place: number) => void} picked
   */
  constructor(box, entries, picked) {
    this.box = box;
    this.rows = /** @type {HTMLElement} */ (box.firstElementChild);
    this.entries = entries;
    this.picked = picked;
    this.places = [...entries.keys()]; // of the entries that pass the filter
    this.selected = -1;
    box.onscroll = () => this.draw();
    new ResizeObserver(() => this.select(this.selected)).observe(box);
  }

  /** The selected entry's row or, if that is filtered out, the one before. */
  get row() {
    return lastWhere(this.places, (place) => place <= this.selected);
  }

  /** @param {string[]} kinds @param {string} words */
  filter(kinds, words) {
    const wanted = words.trim().toLowerCase();
    this.places = [...this.entries.keys()].filter((place) => {
      const entry = this.entries[place];
      return kinds.includes(entry.kind) && (!wanted || spelled(entry).includes(wanted));
    });
    this.select(this.selected);
  }

  /** @param {number} rows */
  step(rows) {
    const place = this.places[Math.min(Math.max(this.row + rows, 0), this.places.length - 1)];
    if (place !== undefined) this.picked(place);
  }

  /** @param {number} place */
  select(place) {
    const { box } = this;
    this.selected = place;
    this.rows.style.height = `${this.places.length * ROW}px`;
    const top = this.row * ROW;
    if (top < box.scrollTop || top + ROW > box.scrollTop + box.clientHeight) {
      box.scrollTop = top - box.clientHeight / 2;
    }
    this.draw();
  }

  draw() {
    const first = Math.floor(this.box.scrollTop / ROW);
    const shown = this.places.slice(first, first + this.box.clientHeight / ROW + 2);
    this.rows.style.paddingTop = `${first * ROW}px`;
    this.rows.replaceChildren(...shown.map((place) => this.line(place)));
  }

  /** @param {number} place */
  line(place) {
    const { at, kind, tone, text, aside } = this.entries[place];
    const cells = [make("time", at.toFixed(3)), make("i", kind), make("b", text)];
    const line = make(`div.row.${kind}`, ...cells, make("small", aside));
    line.dataset.tone = tone;
    line.ariaCurrent = String(place === this.selected);
    line.title = `${text}\n${aside}`;
    line.onpointerdown = () => this.picked(place);
    return line;
  }
}

/** @param {Entry} entry */
function spelled({ text, aside, more }) {
  const frames = (more.frames ?? []).flatMap(({ name, detail, bytes }) => [name, detail, bytes]);
  const cards = (more.screen?.seats ?? []).flatMap((seat) => seat.cards);
  return [text, aside, ...frames, ...cards].join(" ").toLowerCase();
}
