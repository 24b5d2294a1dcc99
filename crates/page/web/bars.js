// Paints the calls of the timeline into pixels, which is far quicker than a rectangle for each.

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
    const cover = new Float32Array(width * inks.length);
    const wide = [];
    for (let index = lane.at(from); index < paths.length; index++) {
      let left = Math.max(0, (starts[index] - from) * scale);
      let right = Math.min(width, (ends[index] - from) * scale);
      if (left >= width) break;
      if (paths[index] === 0) continue;
      if (right - left >= 3 && !isMerged[index]) {
        // Beside a gap, a partly covered column would look like a notch.
        if (!paths[index - 1]) left = Math.round(left);
        if (!paths[index + 1]) right = Math.round(right);
        wide.push([paths[index], left, right]);
      }
      const share = isMerged[index] ? lane.share(index) : 1;
      for (let x = Math.floor(left); x < right; x++) {
        const overlap = Math.min(right, x + 1) - Math.max(left, x);
        cover[x * inks.length + inkOf[paths[index]]] += overlap * share;
      }
    }
    for (let x = 0; x < width; x++) {
      let sum = 0;
      let y = top + height - 1;
      for (let ink = 0; ink < inks.length; ink++) {
        sum += cover[x * inks.length + ink];
        for (const end = top + height - Math.round(sum * height); y >= end; y--) {
          if (y >= 0 && y < limit) pixels[y * width + x] = inks[ink];
        }
      }
    }
    for (const [path, left, right] of wide) this.box(path, left, right, top, height);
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
