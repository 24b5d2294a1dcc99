// The heat map by rank and thread.

import { adjust, setting } from "./address.js";
import { withPanel } from "./controls.js";
import { checkbox, el, fill, keepingFocus, remark } from "./dom.js";
import { amount } from "./format.js";
import { drawGrid, processLabel, processName } from "./grid.js";

/** @import { Measure, Model } from "./model.js" */

const HOT_PATHS = 16;
const MOST_NAMED_COLUMNS = 8;

/** @param {TreeData} tree */
function columnLabels({ processes }) {
  return processes.map(processes.length > MOST_NAMED_COLUMNS ? processLabel : processName);
}

/** For each process, its locations. @param {TreeData} tree */
function locationsByProcess(tree) {
  /** @type {number[][]} */
  const members = tree.processes.map(() => []);
  for (const [index, { process }] of tree.locations.entries()) members[process].push(index);
  return members;
}

/** @param {Measure} measure @param {number[]} values @param {number} room */
function byThread({ tree: { data }, metric }, values, room) {
  const members = locationsByProcess(data);
  const threads = members.reduce((most, it) => Math.max(most, it.length), 0);
  const rows = Array.from({ length: threads }, (_, row) => {
    const names = new Set(members.flatMap((it) => data.locations[it[row]]?.name ?? []));
    return names.size === 1 ? [...names][0] : `Thread or stream ${row}`;
  });
  return drawGrid(
    {
      id: "heat-map",
      rows,
      columns: columnLabels(data),
      unit: metric.unit,
      largestCell: [110, 40],
      value: (row, column) => values[members[column][row]],
      describe(row, column) {
        const at = members[column][row];
        if (at === undefined) return [];
        const name = `${data.processes[column]}, ${data.locations[at].name}`;
        return [name, amount(values[at], metric.unit)];
      },
    },
    room,
  );
}

/** @param {Measure} measure @param {number} room */
function byCallPath(measure, room) {
  const { tree, metric, exclusive } = measure;
  const members = locationsByProcess(tree.data);
  const nodes = Object.keys(metric.exclusiveRows)
    .map(Number)
    .filter((node) => exclusive[node] > 0)
    .sort((a, b) => exclusive[b] - exclusive[a])
    .slice(0, HOT_PATHS);
  /** @param {number} row @param {number} column */
  const value = (row, column) =>
    members[column].reduce((sum, at) => sum + metric.exclusiveRows[nodes[row]][at], 0);
  /** @param {number} node */
  const label = (node) => {
    const [name, caller] = [tree.label(node), tree.data.parents[node]];
    const isTwin = nodes.some((other) => other !== node && tree.label(other) === name);
    return isTwin && caller >= 0 ? `${name} ‹ ${tree.label(caller)}` : name;
  };
  if (nodes.length === 0) return undefined;
  return drawGrid(
    {
      id: "hot-paths",
      rows: nodes.map(label),
      columns: columnLabels(tree.data),
      unit: metric.unit,
      largestCell: [110, 24],
      value,
      describe: (row, column) => [
        tree.regions[nodes[row]].name,
        tree
          .chain(nodes[row])
          .slice(-4)
          .map((at) => tree.label(at))
          .join(" › "),
        `${tree.data.processes[column]}: ${amount(value(row, column), metric.unit)}`,
      ],
      choose: (row) => adjust({ node: nodes[row] }),
    },
    room,
  );
}

/** @param {HTMLElement} root @param {Model} model */
export function heatView(root, model) {
  const content = el("div");
  const draw = () => {
    const { measure } = model;
    const { tree, metric, exclusive } = measure;
    const node = model.node ?? metric.nodes.reduce((a, b) => (exclusive[b] > exclusive[a] ? b : a));
    const values = measure.row(node, setting("own") === "");
    const paths = metric.additive && byCallPath(measure, content.clientWidth);
    keepingFocus(() =>
      fill(
        content,
        el("h2", {}, `${metric.name} by rank and thread: `, el("span", {}, tree.label(node))),
        values
          ? byThread(measure, values, content.clientWidth)
          : remark("Detail was cut: the page has room for the largest call paths only."),
        paths && [el("h2", {}, "The largest call paths by rank, without callees"), paths],
      ),
    );
  };
  const scope = checkbox("With callees", setting("own") === "", (on) =>
    adjust({ own: on ? undefined : 1 }),
  );
  return withPanel(root, model, [scope], [content], draw);
}
