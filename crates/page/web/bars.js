// Paints the calls of the timeline into pixels, which is far quicker than a rectangle for each.

import { firstIndex } from "./lanes.js";
import { KINDS, shade } from "./paint.js";

/** @import { Lane, Trace } from "./lanes.js" */

/** @typedef {{path: number, x: number, y: number, width: number}} Label */

const FADED = 48;
const LABEL_WIDTH = 44;

/** @param {number[]} rgb @param {number} alpha */
function pixel([red, green, blue], alpha) {
  return new Uint32Array(Uint8Array.of(red, green, blue, alpha).buffer)[0];
}

export class Bars {
  canvas = document.createElement("canvas");
  image = new ImageData(1, 1);
  pixels = new Uint32Array();
  /** @type {Label[]} */
  labels = [];
  from = 0;
  scale = 1;
  /** The colours that columns are stacked from: the kinds, and then the same faded. */
  inks = [255, FADED].flatMap((alpha) => KINDS.map(({ rgb }) => pixel(rgb, alpha)));
  /** By path. */
  inkOf = new Uint8Array();
  colourOf = new Uint32Array();

  /** @param {Trace} trace */
  constructor(trace) {
    this.trace = trace;
  }

  /** Fades all that neither matches nor is called by a match. @param {((region: Region) => boolean) | undefined} matches */
  highlight(matches) {
    const { regions, parents, data } = this.trace;
    const isLit = [!matches];
    this.inkOf = new Uint8Array(regions.length);
    this.colourOf = new Uint32Array(regions.length);
    for (let path = 1; path < regions.length; path++) {
      const [, region, kind] = data.paths[path];
      isLit[path] = isLit[parents[path]] || Boolean(matches?.(regions[path]));
      this.inkOf[path] = kind + (isLit[path] ? 0 : KINDS.length);
      this.colourOf[path] = pixel(shade(kind, region), isLit[path] ? 255 : FADED);
    }
  }

  /** @param {number} width @param {number} height @param {number} from @param {number} to */
  begin(width, height, from, to) {
    if (this.image.width !== width || this.image.height !== height) {
      [this.canvas.width, this.canvas.height] = [width, height];
      this.image = new ImageData(width, height);
      this.pixels = new Uint32Array(this.image.data.buffer);
    }
    this.pixels.fill(0);
    this.labels = [];
    [this.from, this.scale] = [from, width / (to - from)];
  }

  finish() {
    this.canvas.getContext("2d")?.putImageData(this.image, 0, 0);
    return this.canvas;
  }

  /** @param {number} path @param {number} left @param {number} right @param {number} top @param {number} height */
  box(path, left, right, top, height) {
    const { width, height: limit } = this.image;
    const [first, last] = [Math.max(0, Math.round(left)), Math.min(width, Math.round(right))];
    for (let y = Math.max(0, top); y < Math.min(limit, top + height); y++) {
      this.pixels.fill(this.colourOf[path], y * width + first, y * width + last);
    }
    if (last - first > LABEL_WIDTH && height >= 12 && this.inkOf[path] < KINDS.length) {
      this.labels.push({ path, x: first, y: top + height / 2, width: last - first });
    }
  }

  /**
   * The innermost calls. Where many share a column, each kind gets its share of the height.
   * @param {Lane} lane @param {number} top @param {number} height
   */
  innermost(lane, top, height) {
    const { from, scale, inks, inkOf, pixels } = this;
    const { starts, ends, paths, isMerged } = lane;
    const { width, height: limit } = this.image;
    const { stretches } = lane.data;
    const count = inks.length;
    const cover = new Float32Array((width + 1) * count);
    const wide = [];
    for (let index = lane.at(from); index < paths.length; index++) {
      const path = paths[index];
      if (path === 0) continue;
      let left = (starts[index] - from) * scale;
      let right = (ends[index] - from) * scale;
      if (left >= width) break;
      if (left >= 0 && right < (left | 0) + 1) {
        cover[(left | 0) * count + inkOf[path]] += stretches[2 * index] * scale;
        continue;
      }
      left = Math.max(0, left);
      right = Math.min(width, right);
      if (right - left >= 3 && !isMerged[index]) {
        // Beside a gap, a partly covered column would look like a notch.
        if (!paths[index - 1]) left = Math.round(left);
        if (!paths[index + 1]) right = Math.round(right);
        wide.push([path, left, right]);
      }
      const share = isMerged[index] ? lane.share(index) : 1;
      for (let x = left | 0; x < right; x++) {
        cover[x * count + inkOf[path]] += (Math.min(right, x + 1) - Math.max(left, x)) * share;
      }
    }
    for (let x = 0; x < width; x++) {
      let sum = 0;
      let y = Math.min(limit, top + height) - 1;
      for (let ink = 0; ink < count; ink++) {
        if (cover[x * count + ink] === 0) continue;
        sum += cover[x * count + ink];
        const end = Math.max(0, top + height - ((sum * height + 0.5) | 0));
        for (const colour = inks[ink]; y >= end; y--) pixels[y * width + x] = colour;
      }
    }
    for (const [path, left, right] of wide) this.box(path, left, right, top, height);
  }

  /**
   * Intervals, and the density of those that the page has no room for.
   * @param {IntervalData["kept"]} intervals
   * @param {number[]} rest
   * @param {string} colour As `#rrggbb`.
   * @param {number} top
   * @param {number} height
   */
  strip(intervals, rest, colour, top, height) {
    const { from, scale, pixels } = this;
    const { width, height: limit } = this.image;
    const cover = new Float32Array(width);
    /** @param {number} start @param {number} length @param {number} share */
    const add = (start, length, share) => {
      const left = Math.max(0, Math.min(width, (start - from) * scale));
      const right = Math.min(width, (start + length - from) * scale);
      for (let x = left | 0; x < right; x++) {
        cover[x] += (Math.min(right, x + 1) - Math.max(left, x)) * share;
      }
    };
    const to = from + width / scale;
    const first = firstIndex(intervals.length, (at) => intervals[at][0] + intervals[at][1] > from);
    for (let at = first; at < intervals.length && intervals[at][0] < to; at++) {
      add(intervals[at][0], intervals[at][1], 1);
    }
    const bin = this.trace.data.length / rest.length;
    for (let at = Math.floor(from / bin); at < rest.length && at * bin < to; at++) {
      if (rest[at] > 0) add(at * bin, bin, rest[at] / 100);
    }
    const rgb = [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));
    const levels = [0, 1, 2, 3, 4, 5].map((level) => pixel(rgb, level * 51));
    const row = new Uint32Array(width);
    for (let x = 0; x < width; x++) row[x] = levels[Math.min(5, (cover[x] * 5 + 0.8) | 0)];
    for (let y = Math.max(0, top); y < Math.min(limit, top + height); y++) {
      pixels.set(row, y * width);
    }
  }

  /** The whole call stack, outermost first. @param {Lane} lane @param {number} top @param {number} rowHeight @param {number} rows */
  stack(lane, top, rowHeight, rows) {
    const { width } = this.image;
    const columns = Array.from(
      { length: width },
      (_, x) => lane.paths[lane.at(this.from + (x + 0.5) / this.scale)] ?? 0,
    );
    for (let depth = rows; depth >= 1; depth--) {
      let [start, open] = [0, 0];
      for (let x = 0; x <= width; x++) {
        const path = x < width ? this.trace.ancestor(columns[x], depth) : 0;
        if (path > 0) columns[x] = path;
        if (path === open) continue;
        if (open > 0) this.box(open, start, x, top + (depth - 1) * rowHeight, rowHeight - 1);
        [start, open] = [x, path];
      }
    }
  }
}
