// What the views of a call tree share: the choice of a metric, the search, and the side panel.

import { address, adjust, setting } from "./address.js";
import { el, fill, remark } from "./dom.js";
import { amount, fileAndLine, percent } from "./format.js";

/** @import { Model } from "./model.js" */

/** @param {Model} model */
export function metricPicker(model) {
  const groups = model.trees.map(({ data }) =>
    el(
      "optgroup",
      { label: data.title },
      data.metrics.map((it) =>
        el("option", { value: it.key }, "\u2003".repeat(it.depth) + it.name),
      ),
    ),
  );
  const select = el("select", { id: "metric" }, groups);
  select.value = model.measure.metric.key;
  select.onchange = () => {
    const [from, to, node] = [model.measure.tree, model.measureOf(select.value).tree, model.node];
    if (from === to) return adjust({ metric: select.value });
    const names = from.chain(node ?? -1).map((at) => from.regions[at].name);
    adjust({ metric: select.value, node: to.find(names), zoom: undefined });
  };
  return el("label", {}, "Metric", select);
}

export function searchBox() {
  const label = "Search functions";
  const input = el("input", {
    id: "search",
    type: "search",
    placeholder: `${label}  /`,
    "aria-label": label,
    value: setting("q"),
  });
  input.oninput = () => adjust({ q: input.value });
  return input;
}

/** A link to the lines if the page has them, else their name. @param {Model} model @param {string} path @param {number} line */
export function sourceLink(model, path, line) {
  const [file, text] = [model.source(path, line), fileAndLine(path, line)];
  if (file === undefined) return el("span", { title: path }, text);
  return el("a", { href: address({ view: "source", file, line }), title: path }, text);
}

/** Describes the selected call path, with its full name. @param {HTMLElement} panel @param {Model} model */
export function describeSelection(panel, model) {
  const { measure, node } = model;
  if (node === undefined) {
    return fill(
      panel,
      remark("Select a call path to see its full name, its callers and its source."),
    );
  }
  const { tree, metric } = measure;
  const [region, site] = [tree.regions[node], tree.data.sites[node]];
  /** @param {number} value */
  const withShare = (value) =>
    amount(value, metric.unit) + (metric.additive ? ` (${percent(value / measure.total)})` : "");
  /** @type {[string, string | Node | false][]} */
  const facts = [
    ["With callees", withShare(measure.inclusive[node])],
    ["Itself", withShare(measure.exclusive[node])],
    ["Defined at", region.line > 0 && sourceLink(model, region.file, region.line)],
    ["Called at", Boolean(site) && sourceLink(model, ...site)],
  ];
  const views = { flame: "Flame graph", tree: "Call tree", heat: "Heat map" };
  const links = Object.entries(views)
    .filter(([view]) => view !== setting("view"))
    .map(([view, title]) => el("a", { href: address({ view, zoom: undefined }) }, title));
  if (model.run.timeline) {
    links.push(el("a", { href: address({ view: "timeline", q: region.name }) }, "Timeline"));
  }
  const callers = tree.chain(node).map((at) => {
    const attributes = { href: address({ node: at }), title: tree.regions[at].name };
    return el("li", {}, el("a", attributes, tree.label(at)));
  });
  fill(
    panel,
    el("h3", {}, tree.label(node)),
    region.name !== region.short && el("p", { class: "full-name" }, region.name),
    region.throttled && remark("Throttled: its visits and time are lower bounds."),
    el(
      "dl",
      {},
      facts.flatMap(([name, value]) => (value ? [el("dt", {}, name), el("dd", {}, value)] : [])),
    ),
    el("div", { class: "links" }, links),
    el("h2", {}, "Call path"),
    el("ol", { class: "callers" }, callers),
  );
}

/**
 * Lays out a view of a call tree.
 * @param {HTMLElement} root
 * @param {Model} model
 * @param {HTMLElement[]} tools
 * @param {HTMLElement[]} content
 * @param {() => void} draw
 */
export function withPanel(root, model, tools, content, draw) {
  const [panel, picker] = [el("aside", { class: "card" }), metricPicker(model)];
  fill(
    root,
    el("div", { class: "tools" }, picker, tools),
    el("div", { class: "with-panel" }, el("div", { class: "card" }, content), panel),
  );
  return () => {
    for (const select of picker.querySelectorAll("select")) select.value = model.measure.metric.key;
    describeSelection(panel, model);
    draw();
  };
}
