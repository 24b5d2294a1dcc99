// The page of `--diff` and of `--scaling`: figures, a speed-up curve, and tables by call path.

import { setting } from "./address.js";
import { searchBox } from "./controls.js";
import { barCell, card, el, fill, keepingFocus, remark, sortHeader } from "./dom.js";
import { amount, roundStep } from "./format.js";
import { figure, noteCard } from "./overview.js";
import { surface, theme } from "./paint.js";

const MOST_COMPARED_ROWS = 300;

/** @param {HTMLCanvasElement} canvas @param {Comparison["curve"]} curve */
function drawSpeedUp(canvas, curve) {
  const [width, height, margin] = [Math.min(900, innerWidth - 90), 280, 44];
  const [context, colours] = [surface(canvas, width, height), theme()];
  const cores = Math.max(...curve.map((point) => point[0]));
  const top = Math.max(...curve.flatMap((point) => point.slice(1)));
  /** @param {number} count */
  const x = (count) => margin + (count / cores) * (width - 2 * margin);
  /** @param {number} speedUp */
  const y = (speedUp) => height - margin - (speedUp / top) * (height - margin - 24);
  context.textAlign = "center";
  for (let level = 0; level <= top; level += roundStep(top / 6)) {
    context.fillStyle = colours.line;
    context.fillRect(margin, Math.round(y(level)), width - 2 * margin, 1);
    context.fillStyle = colours.muted;
    context.fillText(`${amount(level)}×`, margin / 2, y(level));
  }
  context.fillText("Cores", width / 2, height - 10);
  context.lineWidth = 2;
  for (const field of [2, 1]) {
    context.strokeStyle = field === 1 ? colours.accent : colours.muted;
    context.setLineDash(field === 1 ? [] : [5, 5]);
    context.beginPath();
    for (const point of curve) context.lineTo(x(point[0]), y(point[field]));
    context.stroke();
  }
  let labelled = Number.POSITIVE_INFINITY;
  for (const [count, speedUp] of [...curve].reverse()) {
    context.fillStyle = colours.accent;
    context.beginPath();
    context.arc(x(count), y(speedUp), 4, 0, 2 * Math.PI);
    context.fill();
    if (labelled - x(count) < 36) continue;
    labelled = x(count);
    context.fillStyle = colours.text;
    context.fillText(`${amount(speedUp)}×`, x(count), y(speedUp) - 14);
    context.fillText(String(count), x(count), height - margin + 14);
  }
}

/** @param {Column} column @param {number} value */
function quantityText({ unit, signed }, value) {
  return (signed && value > 0 ? "+" : "") + amount(value, unit);
}

/** Starts in the order of the data. @param {Comparison} comparison */
function comparedTable({ title, remark: explanation, columns, rows, paths }) {
  const [element, footer] = [el("table", { class: "compared" }), remark()];
  const largest = columns.map((_, at) =>
    rows.reduce((most, row) => Math.max(most, Math.abs(row[1][at] ?? 0)), 0),
  );
  let order = { column: 0, direction: 0 };
  const draw = () => {
    const wanted = setting("q").trim().toLowerCase();
    const found = rows.filter(([path]) => paths[path][1].toLowerCase().includes(wanted));
    /** @param {Comparison["rows"][0]} row */
    const key = (row) => row[1][order.column] ?? 0;
    found.sort((a, b) => order.direction * (key(a) - key(b)));
    const headers = columns.map(({ title }, column) => {
      const direction = column === order.column ? order.direction : 0;
      return sortHeader(title, direction, () => {
        order = { column, direction: -direction || -1 };
        draw();
      });
    });
    const lines = found.slice(0, MOST_COMPARED_ROWS).map(([path, values]) => {
      const cells = columns.map((column, at) => {
        const value = values[at];
        if (value === null) return el("td", {}, "–");
        const text = quantityText(column, value);
        return column.signed ? barCell(text, value / largest[at]) : el("td", {}, text);
      });
      const chain = [paths[path]];
      for (let at = paths[path][0]; at !== null; at = paths[at][0]) chain.push(paths[at]);
      const callers = el(
        "small",
        {},
        chain.slice(1, 5).map(([, , short]) => ` ‹ ${short}`),
      );
      const fullNames = chain.map(([, name]) => name).join("\n");
      return el("tr", {}, el("td", { title: fullNames }, paths[path][2], callers), cells);
    });
    const head = el("thead", {}, el("tr", {}, el("th", {}, "Call path"), headers));
    keepingFocus(() => fill(element, head, el("tbody", {}, lines)));
    fill(footer, `${lines.length} of ${amount(rows.length)} call paths. ${explanation}`);
  };
  return { element: card(title, element, footer), draw };
}

/** @param {HTMLElement} root @param {Comparison} comparison */
export function comparisonView(root, comparison) {
  const { figures, curve, notes } = comparison;
  const canvas = el("canvas", { id: "speed-up", role: "img", "aria-label": "Speed-up by cores" });
  const table = comparedTable(comparison);
  fill(
    root,
    el(
      "div",
      { class: "figures" },
      figures.map((it) =>
        figure(it.quantity.title, quantityText(it.quantity, it.value), it.remark),
      ),
    ),
    noteCard("How far to trust this", notes),
    curve.length > 0 && card("Speed-up, and the ideal as a dashed line", canvas),
    el("div", { class: "tools" }, searchBox()),
    table.element,
  );
  return () => {
    if (curve.length > 0) drawSpeedUp(canvas, curve);
    table.draw();
  };
}
