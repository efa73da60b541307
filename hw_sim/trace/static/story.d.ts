// What story.py gives the page. Times are seconds from the start of the table.

export type Span = [start: number, end: number, tone: string, label: string];

export interface Lane {
  name: string;
  tracks: Span[][];
}

export interface Frame {
  at: number;
  sent: boolean;
  name: string;
  detail: string;
  damaged: boolean;
  bytes: string;
}

export interface Seat {
  number: number;
  state: string;
  stack: string;
  chips: string;
  cards: string[];
}

export interface Screen {
  bar: (string | null)[];
  details: string[];
  troubles: string[];
  seats: Seat[];
  pots: string[];
  keys: [key: string, label: string][];
}

export interface Entry {
  at: number;
  end: number;
  kind: string;
  tone: string;
  text: string;
  aside: string;
  more: { source?: string; frames?: Frame[]; screen?: Screen };
}

export interface Story {
  end: number;
  log: Entry[];
  lanes: Lane[];
  lit: [at: number, lamps: string][];
}
