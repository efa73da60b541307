// What the office's server sends to its page. Times and amounts arrive already formatted.

import type { View } from "../../display/wire.js";

export interface Trouble {
  /** A word or two, the same for every table that has this trouble. */
  title: string;
  detail: string;
}

/** What a connected table reports about its game. */
export interface Play {
  game: string;
  stakes: string;
  /** The name on the menu of games. */
  spread: string;
  /** A tournament's level and clock, or the hands left in a rotation. */
  progress: string;
  tournament: boolean;
  dealer: string | null;
  in_box: string;
  seats: { number: number; open: boolean }[];
  /** Hands an hour of play, over the last hour. */
  pace: number | null;
}

export interface Tile {
  name: string;
  state: string;
  label: string;
  /** Shown when there is no `play`. */
  note: string;
  play: Play | null;
  /** The journal that the table is adding to. */
  journal: number | null;
  /** The number of the hand in play. */
  hand: number | null;
  /** How many hands ended in the last hour. */
  hands: number;
  call: { why: string; waited: string } | null;
  troubles: Trouble[];
}

export interface Room {
  type: "room";
  clock: string;
  date: string;
  simulated: boolean;
  tables: Tile[];
  /** The names of tables that have no tile, and whose hands can still be found. */
  retired: string[];
}

export type Message = Room | { type: "lost"; why: string } | { type: "beat" };

export interface Cell {
  text: string;
  /** What a column of figures is sorted by. */
  value: number | null;
  link?: { tab: string; values: Record<string, string | number> };
}

export interface Sheet {
  key: string;
  title: string;
  columns: string[];
  rows: Cell[][];
  /** A remark that some rows are left out, or "". */
  note: string;
}

export interface Chart {
  title: string;
  bars: (Cell & { label: string; hint: string })[];
}

export interface Day {
  date: string;
  title: string;
  hours: string;
  before: string;
  after: string | null;
  totals: { title: string; figures: string[] }[];
  charts: Chart[];
  sheets: Sheet[];
}

export interface Found {
  table: string;
  journal: number;
  hand: number;
  /** Includes the journal, if the table has used the number twice. */
  name: string;
  day: string;
  times: string;
  dealer: string;
  game: string;
  pot: string;
  outcome: string;
  /** Whether the hand was in play at the time that was asked for. */
  then: boolean;
}

export interface Search {
  title: string;
  hands: Found[];
  /** The `before` and `after` parameters for the next pages, if there may be more hands. */
  before: string | null;
  after: string | null;
}

export interface Hand {
  table: string;
  journal: number;
  hand: number;
  name: string;
  facts: string[];
  result: View;
  timeline: { at: string; text: string; trouble: boolean }[];
}
