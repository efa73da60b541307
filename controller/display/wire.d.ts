// What wire.py writes and the page reads, for the type checker. docs/screen.md explains the fields.

export type Role = "dealer" | "floor";
export type Menu = "wrong" | "seats" | "floor" | "table" | "ahead";
export type Button = "undo" | "fold" | "call" | "bet" | "next";
export type Facing = "down" | "up" | "burn" | "common";
export type SeatState =
  "empty" | "out" | "waiting" | "live" | "all_in" | "folded" | "mucked" | "dead" | "finished";
export type Game = "stud_hi_lo" | "stud_high" | "razz";
export type Value = string | number;

export interface Option {
  value: Value;
  label: string;
  refusal?: string | null;
}

export interface Ask {
  name: string;
  kind: "choice" | "amount" | "card" | "number" | "time" | "text";
  label: string;
  options: Option[];
  default: number | null;
  always: boolean;
}

export interface Offer {
  key: string;
  label: string;
  amounts: number[];
  asks: Ask[];
  needs: Role | null;
  refusal: string | null;
  seat: number | null;
  folds: number[];
  detail: string | null;
  small: boolean;
}

export interface Step {
  kind: string;
  text: string;
  amounts: number[];
  details: string[];
  seat: number | null;
  facing: Facing | null;
  slot: number | null;
  proof: boolean;
  warns: boolean;
}

export interface Card {
  face: string | null;
  up: boolean;
  keyed: boolean;
  plays: boolean;
}

export interface Seat {
  number: number;
  state: SeatState;
  name: string;
  stack: number;
  stack_text: string;
  bet: number;
  bet_text: string;
  wins: number;
  wins_text: string;
  cards: Card[];
  note: string | null;
  high: boolean;
  low: boolean;
  place: number;
}

export interface Share {
  seat: number;
  seat_text: string;
  half: string;
  half_text: string;
  amount: number;
  amount_text: string;
  cards: string[];
  hand: string | null;
  odd_chip: string | null;
}

export interface Pot {
  name: string;
  amount: number;
  amount_text: string;
  shares: Share[];
}

export interface Level {
  number: number;
  seconds: number;
  running: boolean;
  on_break: boolean;
  waits: boolean;
  text: string;
  time: string;
}

export interface View {
  type: "view";
  version: number;
  prompt: number;
  step: Step;
  seats: Seat[];
  keys: Partial<Record<Button, Offer>>;
  choices: Offer[];
  menus: Partial<Record<Menu, Offer[]>>;
  alarms: string[];
  faults: { device: string; trouble: string; text: string }[];
  pots: Pot[];
  pot: number;
  pot_text: string;
  rake: number;
  rake_text: string;
  drop: number;
  drop_text: string;
  common: Card | null;
  hand: number;
  hand_text: string;
  street: string | null;
  stub: number | null;
  held: number;
  deck: string | null;
  deck_text: string | null;
  dealer: string | null;
  limits: [small: number, big: number];
  limits_text: string;
  spread_limit: boolean;
  game: Game;
  game_text: string;
  table: string;
  spread: string;
  hands_left: number | null;
  next_game: Game | null;
  rotation_text: string | null;
  level: Level | null;
  currency: string;
  language: string;
  staff: { name: string; role: Role }[];
  banner: string | null;
  countdown: number | null;
  progress: [done: number, of: number] | null;
  picture: boolean;
  simulated: boolean;
  backup: "failed" | "overdue" | null;
  /** Seconds by which the time that staff entered is ahead of the system clock. */
  clock_set_by: number;
}

/** The keys of PAGE in texts.py. */
type PageWord =
  | "back"
  | "cancel"
  | "ok"
  | "skip"
  | "space"
  | "more"
  | "who"
  | "nobody"
  | "no_options"
  | "pin"
  | "reason"
  | "other_reason"
  | "needs_dealer"
  | "needs_floor"
  | "pot"
  | "rake"
  | "drop"
  | "paused"
  | "stub"
  | "held"
  | "high"
  | "low"
  | "keyed"
  | "common"
  | "simulation"
  | "picture"
  | "idle_key"
  | "which_seat"
  | "busy"
  | "stalled"
  | "not_now"
  | "no_answer"
  | "dropped"
  | "changed"
  | "doubled"
  | "empty"
  | "no_more_digits"
  | "other_keys"
  | "lost"
  | "lost_advice";

export interface Texts {
  type: "texts";
  page: Record<PageWord, string>;
  keys: Record<Button, string>;
  menus: Record<Menu, string>;
  states: Record<SeatState, string>;
  reasons: string[];
  money: { before: string; after: string; point: string };
}

export interface Refusal {
  text: string;
  template: string;
  about: string | null;
  prompt: number;
}

export type Message =
  View | Texts | ({ type: "refusal" } & Refusal) | { type: "beat"; stalled?: true };

export interface Press {
  prompt: number;
  key: string;
  answers: Record<string, Value>;
  who?: Value;
  pin?: Value;
  reason?: Value;
}

export type Answer = { ok: true; refusal: null } | { ok: false; refusal: Refusal };
