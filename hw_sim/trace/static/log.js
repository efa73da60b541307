// The log. Only the rows in sight are drawn, so that a long test scrolls as fast as a short one.

import { h } from "display/dom.js";
import { lastWhere } from "trace/search.js";

/** @import { Entry } from "../story.js" */

const ROW = 24; // pixels

export class Log {
  /**
   * @param {HTMLElement} box
   * @param {Entry[]} entries
   * @param {(index: number) => void} onPick
   */
  constructor(box, entries, onPick) {
    this.box = box;
    this.rows = /** @type {HTMLElement} */ (box.firstElementChild);
    this.entries = entries;
    this.onPick = onPick;
    this.indexes = [...entries.keys()]; // of the entries that pass the filter
    this.selected = -1;
    box.onscroll = () => this.draw();
    new ResizeObserver(() => this.select(this.selected)).observe(box);
  }

  /** The selected entry's row or, if that is filtered out, the one before. */
  get row() {
    return lastWhere(this.indexes, (index) => index <= this.selected);
  }

  /** @param {string[]} kinds @param {string} words */
  filter(kinds, words) {
    const wanted = words.trim().toLowerCase();
    this.indexes = [...this.entries.keys()].filter((index) => {
      const entry = this.entries[index];
      return kinds.includes(entry.kind) && (!wanted || searchText(entry).includes(wanted));
    });
    this.select(this.selected);
  }

  /** @param {number} rows */
  step(rows) {
    const index = this.indexes[Math.min(Math.max(this.row + rows, 0), this.indexes.length - 1)];
    if (index !== undefined) this.onPick(index);
  }

  /** @param {number} index */
  select(index) {
    const { box } = this;
    this.selected = index;
    this.rows.style.height = `${this.indexes.length * ROW}px`;
    const top = this.row * ROW;
    if (top < box.scrollTop || top + ROW > box.scrollTop + box.clientHeight) {
      box.scrollTop = top - box.clientHeight / 2;
    }
    this.draw();
  }

  draw() {
    const first = Math.floor(this.box.scrollTop / ROW);
    const shown = this.indexes.slice(first, first + this.box.clientHeight / ROW + 2);
    this.rows.style.paddingTop = `${first * ROW}px`;
    this.rows.replaceChildren(...shown.map((index) => this.line(index)));
  }

  /** @param {number} index */
  line(index) {
    const { at, kind, tone, text, aside } = this.entries[index];
    const cells = [h("time", at.toFixed(3)), h("i", kind), h("b", text)];
    const line = h(`div.row.${kind}`, ...cells, h("small", aside));
    line.dataset.tone = tone;
    line.ariaCurrent = String(index === this.selected);
    line.title = `${text}\n${aside}`;
    line.onpointerdown = () => this.onPick(index);
    return line;
  }
}

/** @param {Entry} entry */
function searchText({ text, aside, more }) {
  const frames = (more.frames ?? []).flatMap(({ name, detail, bytes }) => [name, detail, bytes]);
  const cards = (more.screen?.seats ?? []).flatMap((seat) => seat.cards);
  return [text, aside, ...frames, ...cards].join(" ").toLowerCase();
}
