// What room.py tells the demo's page, for the type checker.

export interface Fixtures {
  shoe: string;
  faults: string[];
  /** Each mistake's summary, by its name. */
  mistakes: Record<string, string>;
  /** Each PIN, by its owner's name. */
  staff: Record<string, string>;
}

export interface LaidCard {
  face: string | null;
  down: boolean;
  /** The screen asks for it, or a mistake concerns it. */
  mark: "asked" | "amiss" | null;
}

export interface Scene {
  seats: {
    name: string;
    seated: boolean;
    cards: LaidCard[];
    amiss: boolean;
    lamps: boolean[];
    /** Red, green and blue of each LED in its run; none, if the lamps are no strip. */
    strip: number[][];
  }[];
  piles: { name: string; cards: LaidCard[] }[];
  shoe: number;
  beeps: number;
  faults: string[];
  autoplay: boolean;
  /** The label of the button that hurries a tournament's clock, if there is one to hurry. */
  hurry: string | null;
  wanted: string | null;
  news: string;
  hint: string;
}
