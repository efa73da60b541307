// The timeline: a lane for each thing, on one axis of time.

import { lastWhere } from "trace/dom.js";

/** @import { Lane, Span } from "./story.js" */

const [GUTTER, MARGIN, AXIS, GAP, LAMP] = [92, 14, 22, 3, 4]; // pixels
const NARROWEST = 0.0005; // seconds across

export class Lanes {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Lane[]} lanes
   * @param {number} end
   * @param {(at: number, lane: string) => void} picked
   */
  constructor(canvas, lanes, end, picked) {
    this.canvas = canvas;
    this.end = Math.max(end, 0.1);
    this.from = 0;
    this.across = this.end;
    this.cursor = 0;
    /** @type {[number, number]} */
    this.marked = [0, 0];
    let top = AXIS;
    this.lanes = lanes.map((lane) => {
      const height = lane.tracks.length > 1 ? LAMP * lane.tracks.length : 17;
      top += height + GAP;
      return { ...lane, top: top - height, height };
    });
    canvas.style.height = `${top + 2 * GAP}px`;
    new ResizeObserver(() => this.draw()).observe(canvas);
    this.listen(picked);
  }

  get width() {
    return this.canvas.clientWidth - GUTTER - MARGIN;
  }

  /** @param {number} at */
  x(at) {
    return GUTTER + ((at - this.from) / this.across) * this.width;
  }

  /** @param {number} x */
  time(x) {
    return this.from + ((x - GUTTER) / this.width) * this.across;
  }

  /** @param {number} from @param {number} across */
  show(from, across) {
    this.across = Math.min(Math.max(across, NARROWEST), this.end);
    this.from = Math.min(Math.max(from, 0), this.end - this.across);
    this.draw();
  }

  /** @param {number} factor @param {number} about a moment that stays where it is */
  zoom(factor, about = this.cursor) {
    const across = Math.max(this.across * factor, NARROWEST);
    this.show(about - ((about - this.from) / this.across) * across, across);
  }

  fit() {
    const [start, end] = this.marked;
    const across = 1.3 * (end - start) || 0.5;
    this.show((start + end - across) / 2, across);
  }

  /** @param {number} cursor @param {[number, number]} marked */
  point(cursor, marked) {
    [this.cursor, this.marked] = [cursor, marked];
    const inSight = cursor >= this.from && cursor <= this.from + this.across;
    this.show(inSight ? this.from : cursor - this.across / 2, this.across);
  }

  /** @param {(at: number, lane: string) => void} picked */
  listen(picked) {
    const { canvas } = this;
    let dragged = 0;
    canvas.onwheel = (event) => {
      event.preventDefault();
      if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
        this.show(this.time(GUTTER + event.deltaX), this.across);
      } else {
        this.zoom(Math.exp(event.deltaY / 300), this.time(event.offsetX));
      }
    };
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      dragged = 0;
    };
    canvas.onpointermove = (event) => {
      if (event.buttons) {
        dragged += Math.abs(event.movementX);
        this.show(this.time(GUTTER - event.movementX), this.across);
      }
      const at = this.time(event.offsetX);
      const track = this.laneAt(event.offsetY)?.tracks[0] ?? [];
      const span = track[lastWhere(track, ([start]) => start <= at)];
      canvas.title = span && this.x(span[1]) + 3 > event.offsetX ? span[3] : "";
    };
    canvas.onclick = (event) => {
      const at = Math.min(Math.max(this.time(event.offsetX), 0), this.end);
      if (dragged < 4) picked(at, this.laneAt(event.offsetY)?.name ?? "");
    };
  }

  /** @param {number} y */
  laneAt(y) {
    return this.lanes.findLast((lane) => lane.top - GAP / 2 <= y);
  }

  draw() {
    const { canvas } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    const style = getComputedStyle(canvas);
    /** @type {Record<string, string>} */
    const colours = {};
    /** @param {string} name */
    const colour = (name) => {
      colours[name] ??= style.getPropertyValue(`--${name}`);
      return colours[name];
    };
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = `12px ${style.fontFamily}`;
    pen.textBaseline = "middle";
    for (const { name, top, height } of this.lanes) {
      pen.fillStyle = colour("muted");
      pen.fillText(name, 12, top + height / 2 + 1);
      pen.fillStyle = colour("lane");
      pen.fillRect(GUTTER, top, this.width, height);
    }
    pen.rect(GUTTER - 1, 0, this.width + 3, height);
    pen.clip();
    this.drawAxis(pen, colour, height);
    for (const { tracks, top, height } of this.lanes) {
      const each = height / tracks.length;
      tracks.forEach((track, place) => {
        this.drawTrack(pen, colour, track, top + place * each, each - (each === LAMP ? 1 : 0));
      });
    }
    const [left, right] = this.marked.map((at) => this.x(at));
    pen.fillStyle = colour("marked");
    pen.fillRect(left, AXIS, right - left, height);
    pen.fillStyle = colour("ivory");
    pen.fillRect(this.x(this.cursor) - 0.75, AXIS - 4, 1.5, height);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {(name: string) => string} colour
   * @param {number} height
   */
  drawAxis(pen, colour, height) {
    const least = (this.across / this.width) * 80;
    const power = Math.floor(Math.log10(least));
    const step = [1, 2, 5, 10].map((n) => n * 10 ** power).find((n) => n >= least) ?? least;
    for (let n = Math.ceil(this.from / step); n * step <= this.from + this.across; n++) {
      const x = Math.round(this.x(n * step));
      const label = `${(n * step).toFixed(Math.max(0, -power))} s`;
      pen.fillStyle = colour("line");
      pen.fillRect(x, 4, 1, height);
      pen.fillStyle = colour("muted");
      if (x + 4 + pen.measureText(label).width < GUTTER + this.width)
        pen.fillText(label, x + 4, 11);
    }
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {(name: string) => string} colour
   * @param {Span[]} spans
   * @param {number} top
   * @param {number} height
   */
  drawTrack(pen, colour, spans, top, height) {
    const edge = GUTTER + this.width;
    let [drawnTo, drawnTone] = [-Infinity, ""];
    const first = lastWhere(spans, ([start]) => start <= this.from);
    for (let place = Math.max(first, 0); place < spans.length; place++) {
      const [start, end, tone, label] = spans[place];
      const left = Math.max(this.x(start), GUTTER - 3);
      const right = Math.min(this.x(end), edge + 3);
      if (left > edge + 1) break;
      // Thousands of polls can share a pixel. One of them stands for the rest, but not for trouble.
      if (right < GUTTER || (right < drawnTo && (tone === drawnTone || tone === "idle"))) continue;
      [drawnTo, drawnTone] = [Math.max(right, left + 1), tone];
      pen.fillStyle = colour(tone);
      pen.globalAlpha = tone === "lamp" ? 1 : 0.3;
      pen.fillRect(left, top, drawnTo - left, height);
      pen.globalAlpha = 1;
      pen.fillRect(left, top, tone === "idle" ? 1 : 2, height);
      const next = spans[place + 1];
      // A press takes no time, so its label has the room up to the next deed.
      const limit = tone === "deed" ? this.x(next?.[0] ?? this.end) : right;
      const room = Math.min(limit, edge) - left - 7;
      if (label && room > 12) {
        pen.fillStyle = colour("ivory");
        pen.fillText(shortened(pen, label, room), left + 5, top + height / 2 + 1);
      }
    }
  }
}

/** @param {CanvasRenderingContext2D} pen @param {string} text @param {number} room */
function shortened(pen, text, room) {
  const { width } = pen.measureText(text);
  if (width <= room) return text;
  if (/^draw ..$/.test(text)) return text.slice(-2);
  const fits = Math.floor((text.length * (room - 12)) / width);
  return fits > 5 ? `${text.slice(0, fits)}…` : "";
}
