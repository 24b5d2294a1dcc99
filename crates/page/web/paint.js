// Colours and canvases. The kinds follow Okabe and Ito's palette, and scales follow viridis: both
// stay apart under the common kinds of colour blindness.

import { clamp, el } from "./dom.js";

/** In the order of `Kind` in `src/regions.rs`. */
export const KINDS = [
  { name: "Computation", rgb: [104, 182, 232] },
  { name: "MPI", rgb: [232, 122, 58] },
  { name: "OpenMP and threads", rgb: [240, 222, 84] },
  { name: "GPU", rgb: [38, 178, 138] },
  { name: "I/O", rgb: [208, 134, 176] },
  { name: "Measurement", rgb: [160, 140, 110] },
  { name: "Idle", rgb: [178, 184, 193] },
];

const VIRIDIS = [
  [68, 1, 84],
  [59, 82, 139],
  [33, 145, 140],
  [94, 201, 98],
  [253, 231, 37],
];

/** @param {number[]} rgb */
export function cssColour(rgb) {
  return `rgb(${rgb.join(" ")})`;
}

/** A shade of the kind's colour, so that neighbours differ. @param {Kind} kind @param {number} region */
export function shade(kind, region) {
  const light = ((region * 3) % 5) * 0.08;
  return KINDS[kind].rgb.map((part) => Math.round(part + (255 - part) * light));
}

/** @param {number} share */
export function heatColour(share) {
  const at = clamp(share || 0, 0, 1) * (VIRIDIS.length - 1);
  const [low, high] = [VIRIDIS[Math.floor(at)], VIRIDIS[Math.ceil(at)]];
  return cssColour(low.map((part, index) => Math.round(part + (high[index] - part) * (at % 1))));
}

/** @param {string} colour */
export function swatch(colour) {
  return el("i", { class: "swatch", style: `background:${colour}` });
}

/** @param {Kind[]} shown */
export function legend(shown) {
  const used = new Set(shown);
  const kinds = KINDS.filter((_, kind) => used.has(kind));
  return el(
    "div",
    { class: "legend" },
    kinds.map(({ name, rgb }) => el("span", {}, swatch(cssColour(rgb)), name)),
  );
}

/** The colours of `page.css`, as they are now. */
export function theme() {
  const style = getComputedStyle(document.documentElement);
  const [text, muted, line, card, stripe, accent, wait] = [
    "text",
    "muted",
    "line",
    "card",
    "stripe",
    "accent",
    "wait",
  ].map((name) => style.getPropertyValue(`--${name}`));
  return { text, muted, line, card, stripe, accent, wait };
}

/** Clears a canvas and gives it a size in CSS pixels. @param {HTMLCanvasElement} canvas @param {number} width @param {number} height */
export function surface(canvas, width, height) {
  const [across, down] = [width, height].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) {
    [canvas.width, canvas.height] = [across, down];
  }
  canvas.style.width = `${width}px`;
  canvas.style.height = `${height}px`;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, width, height);
  context.font = "12px system-ui, sans-serif";
  context.textBaseline = "middle";
  context.textAlign = "left";
  return context;
}

/** @param {CanvasRenderingContext2D} context @param {string} text @param {number} width */
export function fitted(context, text, width) {
  const needed = context.measureText(text).width;
  if (needed <= width) return text;
  for (let kept = Math.floor((text.length * width) / needed); kept > 3; kept--) {
    const start = `${text.slice(0, kept)}…`;
    if (context.measureText(start).width <= width) return start;
  }
  return "";
}
