// A grid of coloured cells with its scale, for the heat map and the communication matrix.

import { clamp, el, hideTip, onKeys, showTip } from "./dom.js";
import { amount, roundStep } from "./format.js";
import { fitted, heatColour, surface, theme } from "./paint.js";

/**
 * @typedef {object} Grid
 * @property {string} id
 * @property {string[]} rows
 * @property {string[]} columns
 * @property {string} unit
 * @property {[number, number]} largestCell
 * @property {(row: number, column: number) => number | undefined} value
 * @property {(row: number, column: number) => string[]} describe
 * @property {(row: number) => void} [choose]
 */

const GRID_HEAD = 22;

/** @param {Grid} grid @param {number} room The width that it may take. */
export function drawGrid(grid, room) {
  const { rows, columns, unit } = grid;
  const canvas = el("canvas", { id: grid.id, tabindex: 0, role: "img", "aria-label": grid.id });
  const ruler = surface(canvas, 1, 1);
  /** @param {string[]} labels */
  const widest = (labels) =>
    labels.reduce((most, it) => Math.max(most, ruler.measureText(it).width), 0);
  const [left, labelWidth] = [Math.min(260, Math.ceil(widest(rows)) + 12), widest(columns) + 10];
  const width = Math.min(grid.largestCell[0], (room - left) / columns.length);
  const height = clamp(720 / rows.length, 1, grid.largestCell[1]);
  const context = surface(canvas, left + width * columns.length, GRID_HEAD + height * rows.length);
  const values = rows.map((_, row) => columns.map((_, column) => grid.value(row, column)));
  const most = values.flat().reduce((/** @type {number} */ a, b) => Math.max(a, b ?? 0), 0);
  const [colours, gap] = [theme(), Math.min(width, height) > 6 ? 1 : 0];

  /** @param {number} start @param {number} size */
  const side = (start, size) => Math.max(1, Math.round(start + size) - Math.round(start) - gap);

  context.textAlign = "center";
  values.forEach((line, row) => {
    // Where cells are narrower than a pixel, the largest is drawn last.
    const order = [...line.keys()].sort((a, b) => (line[a] ?? 0) - (line[b] ?? 0));
    for (const column of order) {
      const [value, x, y] = [line[column], left + column * width, GRID_HEAD + row * height];
      if (value === undefined) continue;
      context.fillStyle = value === 0 ? colours.stripe : heatColour(value / most);
      context.fillRect(Math.round(x), Math.round(y), side(x, width), side(y, height));
      if (width < 52 || height < 18 || value === 0) continue;
      context.fillStyle = value / most > 0.6 ? "#111" : "#fff";
      context.fillText(fitted(context, amount(value, unit), width), x + width / 2, y + height / 2);
    }
  });
  context.fillStyle = colours.muted;
  const step = roundStep(Math.max(1, labelWidth / width));
  for (let column = 0; column < columns.length - step / 2; column += step) {
    context.fillText(columns[column], left + (column + 0.5) * width, GRID_HEAD / 2);
  }
  context.textAlign = "right";
  for (let row = 0; row < rows.length; row += Math.ceil(14 / height)) {
    const y = GRID_HEAD + (row + 0.5) * height;
    context.fillText(fitted(context, rows[row], left - 8), left - 8, y);
  }

  const cursor = el("div", { class: "cursor", hidden: true });
  let at = [0, -1];
  /** @param {number} row @param {number} column */
  const point = (row, column) => {
    at = [clamp(row, 0, rows.length - 1), clamp(column, 0, columns.length - 1)];
    const [x, y] = [left + at[1] * width, GRID_HEAD + at[0] * height];
    cursor.hidden = false;
    cursor.style.cssText = `left:${x}px;top:${y}px;width:${width}px;height:${height}px`;
    const box = cursor.getBoundingClientRect();
    showTip({ clientX: box.right, clientY: box.top }, grid.describe(at[0], at[1]));
  };
  const leave = () => {
    cursor.hidden = true;
    hideTip();
  };
  canvas.onmousemove = ({ offsetX, offsetY }) =>
    point(Math.floor((offsetY - GRID_HEAD) / height), Math.floor((offsetX - left) / width));
  canvas.onmouseleave = leave;
  canvas.onblur = leave;
  canvas.onclick = () => grid.choose?.(at[0]);
  onKeys(canvas, {
    ArrowUp: () => point(at[0] - 1, at[1]),
    ArrowDown: () => point(at[0] + 1, at[1]),
    ArrowLeft: () => point(at[0], at[1] - 1),
    ArrowRight: () => point(at[0], at[1] + 1),
    Enter: () => grid.choose?.(at[0]),
  });
  const ramp = [0, 0.25, 0.5, 0.75, 1].map(heatColour).join(",");
  const bar = el("i", { style: `background:linear-gradient(90deg,${ramp})` });
  const scale = el(
    "div",
    { class: "scale", style: `margin-left:${left}px` },
    "0",
    bar,
    amount(most, unit),
  );
  return el("div", { class: "grid" }, canvas, cursor, scale);
}

/** `MPI Rank 3` as `3`. @param {string} process */
export function processLabel(process) {
  return process.replace(/^(MPI Rank|Process) (?=\d+$)/, "");
}

/** `MPI Rank 3` as `Rank 3`. @param {string} process */
export function processName(process) {
  return processLabel(process).replace(/^(?=\d)/, "Rank ");
}
