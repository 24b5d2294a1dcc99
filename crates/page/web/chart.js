// Lays out and draws one frame of the timeline.

import { Bars } from "./bars.js";
import { clamp, el } from "./dom.js";
import { instant, roundStep } from "./format.js";
import { processName } from "./grid.js";
import { firstIndex } from "./lanes.js";
import { fitted, surface, theme } from "./paint.js";

/** @import { Trace } from "./lanes.js" */

export const GUTTER = 190;
export const AXIS = 26;
export const STACK_ROW = 16;
const MOST_STACK_ROWS = 64;
const MOST_ARROWS = 300;
const MOST_JUMPS = 60;
const SHORTEST_VIEW = 20;

export class Chart {
  canvas = el("canvas", { id: "timeline", tabindex: 0, role: "img", "aria-label": "Timeline" });
  from = 0;
  width = 1;
  height = 1;
  scroll = 0;
  laneHeight = 20;
  /** Of the strips above and below a bar. */
  strip = 3;
  focused = -1;
  shows = { messages: true, waits: true, critical: true };
  /** Where each lane begins, and the last ends. @type {number[]} */
  tops = [];
  /** The arrows of the latest frame. @type {TimelineData["messages"]} */
  arrows = [];
  messagesInView = 0;

  /** @param {Trace} trace */
  constructor(trace) {
    this.trace = trace;
    this.bars = new Bars(trace);
    this.to = trace.data.length;
  }

  /** @param {number} from @param {number} length */
  show(from, length) {
    const whole = this.trace.data.length;
    const span = Math.min(whole, Math.max(SHORTEST_VIEW, length));
    this.from = clamp(from, 0, whole - span);
    this.to = this.from + span;
  }

  /** @param {number} factor @param {number} [around] */
  zoom(factor, around = (this.from + this.to) / 2) {
    const span = this.to - this.from;
    const length = Math.max(SHORTEST_VIEW, span * factor);
    this.show(around - ((around - this.from) * length) / span, length);
  }

  /** @param {number} time */
  x(time) {
    return GUTTER + ((time - this.from) / (this.to - this.from)) * (this.width - GUTTER);
  }

  /** @param {number} x */
  time(x) {
    return this.from + ((x - GUTTER) / (this.width - GUTTER)) * (this.to - this.from);
  }

  /** @param {number} lane */
  y(lane) {
    return AXIS + this.tops[lane] - this.scroll;
  }

  /** The number of lanes if there is none at `y`. @param {number} y */
  laneAt(y) {
    return firstIndex(this.trace.lanes.length, (lane) => this.y(lane + 1) > y);
  }

  /** Returns the height of all lanes. @param {number} room */
  layOut(room) {
    const { lanes } = this.trace;
    this.laneHeight = clamp(Math.floor((room - AXIS) / lanes.length), 16, 52);
    this.strip = this.laneHeight < 24 ? 2 : 4;
    let top = 0;
    this.tops = [0];
    for (const { isOpen, depth } of lanes) {
      top += this.laneHeight + (isOpen ? Math.min(depth, MOST_STACK_ROWS) * STACK_ROW + 4 : 0);
      this.tops.push(top);
    }
    return AXIS + top;
  }

  draw() {
    const { width, height, bars, strip, trace } = this;
    const [context, colours] = [surface(this.canvas, width, height), theme()];
    const first = this.laneAt(AXIS);
    const last = Math.min(trace.lanes.length - 1, this.laneAt(height));
    const visible = Array.from({ length: last - first + 1 }, (_, index) => first + index);
    bars.begin(width - GUTTER, height, this.from, this.to);
    for (const index of visible) {
      const [lane, y] = [trace.lanes[index], this.y(index)];
      this.drawName(context, colours, index);
      bars.innermost(lane, y + strip + 1, this.laneHeight - 2 * strip - 3);
      const { waits, critical } = trace.data;
      if (this.shows.waits) {
        const below = y + this.laneHeight - strip - 2;
        bars.strip(trace.waits[index], waits.rest[index] ?? [], colours.wait, below, strip);
      }
      if (this.shows.critical) {
        bars.strip(trace.critical[index], critical.rest[index] ?? [], colours.text, y + 1, strip);
      }
      const rows = Math.min(lane.depth, MOST_STACK_ROWS);
      if (lane.isOpen) bars.stack(lane, y + this.laneHeight, STACK_ROW, rows);
    }
    context.save();
    context.beginPath();
    context.rect(GUTTER, AXIS, width, height);
    context.clip();
    context.imageSmoothingEnabled = false;
    context.drawImage(bars.finish(), GUTTER, 0);
    context.fillStyle = "#10161f";
    for (const { path, x, y, width } of bars.labels) {
      context.fillText(
        fitted(context, trace.regions[path].short, width - 6),
        GUTTER + x + 4,
        y + 1,
      );
    }
    [context.strokeStyle, context.fillStyle] = [colours.text, colours.text];
    if (this.shows.critical) this.drawCriticalJumps(context);
    this.drawMessages(context, first, last);
    context.restore();
    this.drawAxis(context, colours);
  }

  /** @param {CanvasRenderingContext2D} context @param {ReturnType<typeof theme>} colours @param {number} index */
  drawName(context, colours, index) {
    const { lanes, processes } = this.trace.data;
    const { process, name } = lanes[index];
    const [y, middle] = [this.y(index), this.y(index) + this.laneHeight / 2];
    context.fillStyle = process % 2 ? colours.card : colours.stripe;
    context.fillRect(0, y, this.width, this.y(index + 1) - y);
    context.fillStyle = index === this.focused ? colours.accent : colours.muted;
    if (index === this.focused) context.fillRect(0, y, 3, this.y(index + 1) - y);
    context.fillText(this.trace.lanes[index].isOpen ? "▾" : "▸", 7, middle);
    context.fillText(fitted(context, name, 104), 84, middle);
    if (lanes[index - 1]?.process === process && y > AXIS) return;
    context.fillStyle = colours.text;
    context.fillText(fitted(context, processName(processes[process]), 62), 20, middle);
  }

  /** @param {CanvasRenderingContext2D} context */
  drawCriticalJumps(context) {
    const { kept, total } = this.trace.data.critical;
    const [first, end] = [this.from, this.to].map((time) =>
      firstIndex(kept.length, (index) => kept[index][0] >= time),
    );
    if (end - first > MOST_JUMPS || kept.length < total) return;
    context.beginPath();
    for (let index = Math.max(1, first); index < end; index++) {
      const [before, after] = [kept[index - 1], kept[index]];
      context.moveTo(this.x(before[0] + before[1]), this.y(before[2]) + 2);
      context.lineTo(this.x(after[0]), this.y(after[2]) + 2);
    }
    context.setLineDash([2, 3]);
    context.stroke();
    context.setLineDash([]);
  }

  /** From the sender to the receiver. @param {TimelineData["messages"][0]} message */
  arrow([sent, received, sender, receiver]) {
    const middle = this.laneHeight / 2;
    return [this.x(sent), this.y(sender) + middle, this.x(received), this.y(receiver) + middle];
  }

  /** @param {CanvasRenderingContext2D} context @param {number} first @param {number} last */
  drawMessages(context, first, last) {
    const inView = (this.shows.messages ? this.trace.data.messages : []).filter(
      (it) =>
        Math.max(it[0], it[1]) >= this.from &&
        Math.min(it[0], it[1]) <= this.to &&
        Math.max(it[2], it[3]) >= first &&
        Math.min(it[2], it[3]) <= last,
    );
    // The list is in random order, so its start is an even sample.
    this.arrows = inView.slice(0, MOST_ARROWS);
    this.messagesInView = inView.length;
    context.globalAlpha = clamp(12 / Math.sqrt(inView.length * 8), 0.14, 0.8);
    for (const message of this.arrows) {
      const [x0, y0, x1, y1] = this.arrow(message);
      const angle = Math.atan2(y1 - y0, x1 - x0);
      context.beginPath();
      context.moveTo(x0, y0);
      context.lineTo(x1, y1);
      context.stroke();
      context.beginPath();
      context.moveTo(x1, y1);
      for (const side of [-0.4, 0.4]) {
        context.lineTo(x1 - 8 * Math.cos(angle + side), y1 - 8 * Math.sin(angle + side));
      }
      context.fill();
    }
    context.globalAlpha = 1;
  }

  /** @param {CanvasRenderingContext2D} context @param {ReturnType<typeof theme>} colours */
  drawAxis(context, colours) {
    const origin = this.trace.data.from;
    const step =
      roundStep(Math.max(1, ((this.to - this.from) * 120) / (this.width - GUTTER))) / 1e9;
    context.fillStyle = colours.card;
    context.fillRect(0, 0, this.width, AXIS);
    context.fillStyle = colours.muted;
    for (let tick = Math.ceil((origin + this.from / 1e9) / step); ; tick++) {
      const x = Math.round(this.x((tick * step - origin) * 1e9));
      if (!(x < this.width - 40)) break;
      context.fillRect(x, 8, 1, AXIS - 8);
      context.fillText(`${instant(tick * step, step)} s`, x + 5, 14);
    }
  }
}
