// Who sent how much to whom.

import { adjust, setting } from "./address.js";
import { barCell, card, el, fill, remark } from "./dom.js";
import { amount } from "./format.js";
import { drawGrid, processLabel } from "./grid.js";

const BUSIEST_PAIRS = 15;

/** @param {HTMLElement} root @param {Traffic} traffic */
export function matrixView(root, { processes, block, cells }) {
  const size = Math.ceil(processes.length / block);
  const byPair = new Map(cells.map((cell) => [cell[0] * size + cell[1], cell]));
  const names = Array.from({ length: size }, (_, at) => {
    const last = Math.min(processes.length, (at + 1) * block) - 1;
    return processes[at * block] + (block > 1 ? `–${processLabel(processes[last])}` : "");
  });
  const labels = names.map((_, at) => processLabel(processes[at * block]));
  const options = ["Bytes", "Messages"].map((name) => el("option", {}, name));
  const select = el("select", { id: "quantity" }, options);
  select.onchange = () => adjust({ count: select.value === "Messages" ? 1 : undefined });
  const [content, pairs] = [el("div"), el("tbody")];
  const head = el(
    "tr",
    {},
    el("th", {}, "From → to"),
    el("th", {}, "Bytes"),
    el("th", {}, "Messages"),
  );
  fill(
    root,
    el("div", { class: "tools" }, el("label", {}, "Show", select)),
    el(
      "div",
      { class: "with-panel" },
      card(
        "Point-to-point traffic: rows send, columns receive",
        content,
        block > 1 && remark(`Each row and column sums ${block} ranks.`),
      ),
      card("The busiest pairs", el("table", { class: "narrow" }, el("thead", {}, head), pairs)),
    ),
  );
  return () => {
    const [field, unit] = setting("count") ? [2, "occ"] : [3, "bytes"];
    select.value = field === 2 ? "Messages" : "Bytes";
    const side = Math.min(72, 680 / size);
    const grid = drawGrid(
      {
        id: "matrix",
        rows: labels,
        columns: labels,
        unit,
        largestCell: [side, side],
        value: (row, column) => byPair.get(row * size + column)?.[field] ?? 0,
        describe(row, column) {
          const [, , messages, bytes] = byPair.get(row * size + column) ?? [0, 0, 0, 0];
          const traffic = `${amount(bytes, "bytes")} in ${amount(messages)} messages`;
          return [`${names[row]} → ${names[column]}`, messages > 0 ? traffic : "No messages"];
        },
      },
      content.clientWidth,
    );
    fill(content, grid);
    const busiest = [...cells].sort((a, b) => b[field] - a[field]).slice(0, BUSIEST_PAIRS);
    const rows = busiest.map((cell) => {
      /** @param {number} at @param {string} unit */
      const value = (at, unit) =>
        barCell(amount(cell[at], unit), at === field ? cell[at] / busiest[0][at] : 0);
      const pair = el("td", {}, `${labels[cell[0]]} → ${labels[cell[1]]}`);
      return el("tr", {}, pair, value(3, "bytes"), value(2, "occ"));
    });
    fill(pairs, rows);
  };
}
