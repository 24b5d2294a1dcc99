// The flame graph, with the root on top.

import { adjust, indexSetting } from "./address.js";
import { searchBox, withPanel } from "./controls.js";
import { button, el, fill, hideTip, onKeys, remark, showTip } from "./dom.js";
import { amount, percent } from "./format.js";
import { searchTest } from "./model.js";
import { cssColour, legend, shade } from "./paint.js";

/** @import { Measure, Model } from "./model.js" */

const FLAME_ROW = 24;

/** The widest first. @param {Measure} measure @param {number} node -1 for the roots. */
function callees({ tree, inclusive }, node) {
  const all = node < 0 ? tree.roots : tree.children[node];
  return all.filter((it) => inclusive[it] > 0).sort((a, b) => inclusive[b] - inclusive[a]);
}

/** @param {Measure} measure @param {number} zoom @param {number} least The narrowest share shown. */
function layOutFlames(measure, zoom, least) {
  const above = measure.tree.chain(zoom);
  const boxes = above.map((node, depth) => ({ node, depth, left: 0, width: 1 }));
  const pending = [{ node: zoom, depth: above.length - 1, left: 0, width: 1 }];
  for (let parent = pending.pop(); parent; parent = pending.pop()) {
    const nodes = callees(measure, parent.node);
    // Callees can exceed their caller where a value is negative.
    const sum = nodes.reduce((total, node) => total + measure.inclusive[node], 0);
    const scale = parent.width / Math.max(sum, measure.inclusive[parent.node] ?? 0);
    let left = parent.left;
    for (const node of nodes) {
      const box = { node, depth: parent.depth + 1, left, width: measure.inclusive[node] * scale };
      if (box.width < least) break;
      boxes.push(box);
      pending.push(box);
      left += box.width;
    }
  }
  return boxes;
}

/** @param {HTMLElement} root @param {Model} model */
export function flameView(root, model) {
  const graph = el("div", { id: "flames", tabindex: 0, "aria-label": "Flame graph" });
  const draw = () => {
    const { measure, node: selected } = model;
    const { tree, metric, total } = measure;
    if (!metric.additive) {
      graph.style.height = "";
      return fill(graph, remark("This metric does not add up. The call tree shows it."));
    }
    const zoom = indexSetting("zoom", tree.regions.length) ?? -1;
    const least = 1.5 / graph.clientWidth;
    let boxes = layOutFlames(measure, zoom, least);
    if (selected !== undefined && !boxes.some((box) => box.node === selected)) {
      boxes = layOutFlames(measure, selected, least);
    }
    const matches = searchTest();
    const elements = boxes.map(({ node, depth, left, width }) => {
      const [region, value] = [tree.regions[node], measure.inclusive[node]];
      const colour = cssColour(shade(region.kind, tree.data.regions[node]));
      const style = `left:${left * 100}%;width:${width * 100}%;top:${depth * FLAME_ROW}px;background:${colour}`;
      const hasRoom = width * graph.clientWidth > 28;
      const box = el("div", { style }, hasRoom && tree.label(node));
      box.classList.toggle("selected", node === selected);
      box.classList.toggle("dimmed", matches?.(region) === false);
      box.onclick = () => adjust({ node, zoom: node });
      box.onmousemove = (event) =>
        showTip(event, [
          region.name,
          `${amount(value, metric.unit)} with callees (${percent(value / total)})`,
          `${amount(measure.exclusive[node], metric.unit)} itself`,
        ]);
      return box;
    });
    const depth = boxes.reduce((most, box) => Math.max(most, box.depth), 0);
    graph.style.height = `${(depth + 1) * FLAME_ROW}px`;
    fill(graph, elements);
  };

  /** @param {(node: number, parent: number) => number | undefined} step */
  const move = (step) => () => {
    const { measure, node } = model;
    const to =
      node === undefined ? callees(measure, -1)[0] : step(node, measure.tree.data.parents[node]);
    if (to !== undefined && to >= 0) adjust({ node: to });
  };
  /** @param {number} offset */
  const sideways = (offset) =>
    move((node, parent) => {
      const siblings = callees(model.measure, parent);
      return siblings[siblings.indexOf(node) + offset];
    });
  const reset = () => adjust({ zoom: undefined, node: undefined });
  onKeys(graph, {
    ArrowUp: move((_, parent) => parent),
    ArrowDown: move((node) => callees(model.measure, node)[0]),
    ArrowLeft: sideways(-1),
    ArrowRight: sideways(1),
    Enter: () => adjust({ zoom: model.node }),
    Escape: reset,
  });
  graph.onmouseleave = hideTip;
  const tools = [
    searchBox(),
    button("Reset zoom", "Reset zoom", reset),
    legend(model.run.regions.map((it) => it.kind)),
  ];
  const help = remark("Click to zoom. Arrow keys select, Enter zooms in and Esc zooms out.");
  return withPanel(root, model, tools, [graph, help], draw);
}
