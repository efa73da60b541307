// The timeline: a lane for each pin, lamp or kind of event, on one time axis.

import { lastWhere } from "trace/search.js";

/** @import { Lane, Span } from "../story.js" */

const [GUTTER, MARGIN, AXIS, GAP, LAMP] = [92, 14, 22, 3, 4]; // pixels
const NARROWEST = 0.0005; // the seconds in view at the closest zoom

export class Lanes {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Lane[]} lanes
   * @param {number} end
   * @param {(at: number, lane: string) => void} onPick
   */
  constructor(canvas, lanes, end, onPick) {
    this.canvas = canvas;
    this.end = Math.max(end, 0.1);
    this.from = 0;
    this.duration = this.end;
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
    this.listen(onPick);
  }

  get width() {
    return this.canvas.clientWidth - GUTTER - MARGIN;
  }

  /** @param {number} at */
  x(at) {
    return GUTTER + ((at - this.from) / this.duration) * this.width;
  }

  /** @param {number} x */
  time(x) {
    return this.from + ((x - GUTTER) / this.width) * this.duration;
  }

  /** @param {number} from @param {number} duration */
  show(from, duration) {
    this.duration = Math.min(Math.max(duration, NARROWEST), this.end);
    this.from = Math.min(Math.max(from, 0), this.end - this.duration);
    this.draw();
  }

  /** @param {number} factor @param {number} about a moment that stays where it is */
  zoom(factor, about = this.cursor) {
    const duration = Math.max(this.duration * factor, NARROWEST);
    this.show(about - ((about - this.from) / this.duration) * duration, duration);
  }

  fit() {
    const [start, end] = this.marked;
    const duration = 1.3 * (end - start) || 0.5;
    this.show((start + end - duration) / 2, duration);
  }

  /** @param {number} cursor @param {[number, number]} marked */
  point(cursor, marked) {
    [this.cursor, this.marked] = [cursor, marked];
    const inSight = cursor >= this.from && cursor <= this.from + this.duration;
    this.show(inSight ? this.from : cursor - this.duration / 2, this.duration);
  }

  /** @param {(at: number, lane: string) => void} onPick */
  listen(onPick) {
    const { canvas } = this;
    let dragged = 0;
    canvas.onwheel = (event) => {
      event.preventDefault();
      if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
        this.show(this.time(GUTTER + event.deltaX), this.duration);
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
        this.show(this.time(GUTTER - event.movementX), this.duration);
      }
      const at = this.time(event.offsetX);
      const track = this.laneAt(event.offsetY)?.tracks[0] ?? [];
      const span = track[lastWhere(track, ([start]) => start <= at)];
      canvas.title = span && this.x(span[1]) + 3 > event.offsetX ? span[3] : "";
    };
    canvas.onclick = (event) => {
      const at = Math.min(Math.max(this.time(event.offsetX), 0), this.end);
      if (dragged < 4) onPick(at, this.laneAt(event.offsetY)?.name ?? "");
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
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    const style = getComputedStyle(canvas);
    /** @type {Record<string, string>} */
    const colours = {};
    /** @param {string} name */
    const colour = (name) => {
      colours[name] ??= style.getPropertyValue(`--${name}`);
      return colours[name];
    };
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = `12px ${style.fontFamily}`;
    context.textBaseline = "middle";
    for (const { name, top, height } of this.lanes) {
      context.fillStyle = colour("muted");
      context.fillText(name, 12, top + height / 2 + 1);
      context.fillStyle = colour("lane");
      context.fillRect(GUTTER, top, this.width, height);
    }
    context.rect(GUTTER - 1, 0, this.width + 3, height);
    context.clip();
    this.drawAxis(context, colour, height);
    for (const { tracks, top, height } of this.lanes) {
      const each = height / tracks.length;
      tracks.forEach((track, index) => {
        this.drawTrack(context, colour, track, top + index * each, each - (each === LAMP ? 1 : 0));
      });
    }
    const [left, right] = this.marked.map((at) => this.x(at));
    context.fillStyle = colour("marked");
    context.fillRect(left, AXIS, right - left, height);
    context.fillStyle = colour("ivory");
    context.fillRect(this.x(this.cursor) - 0.75, AXIS - 4, 1.5, height);
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {(name: string) => string} colour
   * @param {number} height
   */
  drawAxis(context, colour, height) {
    const least = (this.duration / this.width) * 80;
    const power = Math.floor(Math.log10(least));
    const step = [1, 2, 5, 10].map((n) => n * 10 ** power).find((n) => n >= least) ?? least;
    for (let n = Math.ceil(this.from / step); n * step <= this.from + this.duration; n++) {
      const x = Math.round(this.x(n * step));
      const label = `${(n * step).toFixed(Math.max(0, -power))} s`;
      context.fillStyle = colour("line");
      context.fillRect(x, 4, 1, height);
      context.fillStyle = colour("muted");
      if (x + 4 + context.measureText(label).width < GUTTER + this.width)
        context.fillText(label, x + 4, 11);
    }
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {(name: string) => string} colour
   * @param {Span[]} spans
   * @param {number} top
   * @param {number} height
   */
  drawTrack(context, colour, spans, top, height) {
    const edge = GUTTER + this.width;
    let [drawnTo, drawnTone] = [-Infinity, ""];
    const first = lastWhere(spans, ([start]) => start <= this.from);
    for (let index = Math.max(first, 0); index < spans.length; index++) {
      const [start, end, tone, label] = spans[index];
      const left = Math.max(this.x(start), GUTTER - 3);
      const right = Math.min(this.x(end), edge + 3);
      if (left > edge + 1) break;
      // Thousands of polls can share a pixel. Draw only the first, and any that is trouble.
      if (right < GUTTER || (right < drawnTo && (tone === drawnTone || tone === "idle"))) continue;
      [drawnTo, drawnTone] = [Math.max(right, left + 1), tone];
      context.fillStyle = colour(tone);
      context.globalAlpha = tone === "lamp" ? 1 : 0.3;
      context.fillRect(left, top, drawnTo - left, height);
      context.globalAlpha = 1;
      context.fillRect(left, top, tone === "idle" ? 1 : 2, height);
      const next = spans[index + 1];
      // A press takes no time, so its label may run on to the test's next action.
      const limit = tone === "deed" ? this.x(next?.[0] ?? this.end) : right;
      const space = Math.min(limit, edge) - left - 7;
      if (label && space > 12) {
        context.fillStyle = colour("ivory");
        context.fillText(shortened(context, label, space), left + 5, top + height / 2 + 1);
      }
    }
  }
}

/** @param {CanvasRenderingContext2D} context @param {string} text @param {number} space */
function shortened(context, text, space) {
  const { width } = context.measureText(text);
  if (width <= space) return text;
  if (/^draw ..$/.test(text)) return text.slice(-2);
  const fits = Math.floor((text.length * (space - 12)) / width);
  return fits > 5 ? `${text.slice(0, fits)}…` : "";
}
