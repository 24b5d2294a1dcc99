// The call tree as a table that can be sorted and searched.

import { adjust, setting } from "./address.js";
import { searchBox, withPanel } from "./controls.js";
import { barCell, checkbox, el, fill, keepingFocus, onKeys, remark, sortHeader } from "./dom.js";
import { amount, percent } from "./format.js";
import { searchTest } from "./model.js";
import { cssColour, KINDS, swatch } from "./paint.js";

/** @import { Measure, Model } from "./model.js" */

const MOST_ROWS = 1000;

/** Call paths with this share of the total start open. */
const OPEN_SHARE = 0.1;

/** Marks the call paths that match the search, and unless `isFlat` their callers. @param {Measure} measure @param {boolean} isFlat */
function shownNodes({ tree, inclusive, exclusive }, isFlat) {
  const matches = searchTest() ?? (() => true);
  const shown = tree.regions.map(
    (region, node) => matches(region) && (inclusive[node] !== 0 || exclusive[node] !== 0),
  );
  for (let node = shown.length - 1; node >= 0 && !isFlat; node--) {
    if (shown[node] && tree.data.parents[node] >= 0) shown[tree.data.parents[node]] = true;
  }
  return shown;
}

class TreeTable {
  element = el("table", { id: "calls", role: "treegrid", tabindex: 0, "aria-label": "Call tree" });
  footer = remark();
  /** What the reader has opened or closed. @type {Map<number, boolean>} */
  opened = new Map();
  /** @type {{node: number, depth: number, isOpen: boolean | undefined}[]} */
  rows = [];
  order = { column: "With callees", direction: -1 };
  scope = "";

  /** @param {Model} model */
  constructor(model) {
    this.model = model;
    const index = () => this.rows.findIndex((row) => row.node === model.node);
    /** @param {number} at */
    const select = (at) => this.rows[at] && adjust({ node: this.rows[at].node });
    onKeys(this.element, {
      ArrowDown: () => select(index() + 1),
      ArrowUp: () => select(index() - 1),
      Home: () => select(0),
      End: () => select(this.rows.length - 1),
      ArrowRight: () => {
        const row = this.rows[index()];
        if (row?.isOpen === false) this.open(row.node, true);
        else select(index() + 1);
      },
      ArrowLeft: () => {
        const row = this.rows[index()];
        const parent = model.measure.tree.data.parents[row?.node];
        if (row?.isOpen) this.open(row.node, false);
        else if (parent >= 0) adjust({ node: parent });
      },
    });
  }

  /** @param {number} node @param {boolean} isOpen */
  open(node, isOpen) {
    this.opened.set(node, isOpen);
    adjust({ node });
  }

  /** @param {Record<string, Float64Array | undefined>} columns */
  list(columns) {
    const { measure, node: selected } = this.model;
    const { tree, total } = measure;
    const isFlat = setting("flat") !== "";
    const [shown, values] = [shownNodes(measure, isFlat), columns[this.order.column]];
    /** @type {(a: number, b: number) => number} */
    const compare = values
      ? (a, b) => values[a] - values[b]
      : (a, b) => tree.label(a).localeCompare(tree.label(b));
    /** The first comes last. @param {number[]} nodes @param {number} depth */
    const stacked = (nodes, depth) =>
      nodes
        .filter((node) => shown[node])
        .sort((a, b) => -this.order.direction * compare(a, b) || b - a)
        .map((node) => ({ node, depth }));

    for (const node of tree.chain(selected ?? -1).slice(0, -1)) this.opened.set(node, true);
    const isSearching = searchTest() !== undefined;
    const pending = stacked(isFlat ? [...shown.keys()] : tree.roots, 0);
    this.rows = [];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const below = isFlat ? [] : stacked(tree.children[next.node], next.depth + 1);
      const isLarge = measure.inclusive[next.node] >= total * OPEN_SHARE;
      const isOpen = this.opened.get(next.node) ?? (isSearching || isLarge);
      this.rows.push({ ...next, isOpen: below.length > 0 ? isOpen : undefined });
      if (isOpen) for (const row of below) pending.push(row);
    }
    // Of a long list, the part around the selection is shown.
    const count = this.rows.length;
    const first = Math.max(0, this.rows.findIndex((it) => it.node === selected) - MOST_ROWS + 100);
    this.rows = this.rows.slice(first, first + MOST_ROWS);
    const cut = `Rows ${first + 1} to ${first + this.rows.length} of ${amount(count)}. Search to narrow them down.`;
    const help = "Values are sums over all ranks and threads. Arrow keys select, open and close.";
    fill(this.footer, count === 0 ? "No call path matches." : count > MOST_ROWS ? cut : help);
  }

  draw() {
    const { measure, node: selected } = this.model;
    const { tree, metric, inclusive, exclusive, total } = measure;
    const scope = `${metric.key} ${setting("q")}`;
    if (scope !== this.scope) this.opened.clear();
    this.scope = scope;
    const visits = tree.measures.find((it) => it.metric.key.endsWith(":visits"))?.exclusive;
    const columns = {
      "Call path": undefined,
      "With callees": inclusive,
      Itself: exclusive,
      Visits: visits,
    };
    this.list(columns);

    const headers = Object.keys(columns).map((column) => {
      const direction = column === this.order.column ? this.order.direction : 0;
      return sortHeader(column, direction, () => {
        this.order = { column, direction: -direction || (column === "Call path" ? 1 : -1) };
        this.draw();
      });
    });
    /** @param {number} value */
    const cell = (value) => {
      const share = metric.additive ? value / total : Number.NaN;
      const element = barCell(amount(value, metric.unit), share);
      element.append(el("small", {}, percent(share)));
      return element;
    };
    const matches = searchTest();
    const rows = this.rows.map(({ node, depth, isOpen }) => {
      const region = tree.regions[node];
      const twisty = el("span", { class: "twisty" }, isOpen !== undefined && (isOpen ? "▾" : "▸"));
      const row = el(
        "tr",
        {
          id: `row-${node}`,
          "aria-level": depth + 1,
          "aria-selected": String(node === selected),
          "aria-expanded": isOpen !== undefined && String(isOpen),
        },
        el(
          "td",
          { title: region.name, style: `padding-left:${Math.min(depth, 30) * 14}px` },
          twisty,
          swatch(cssColour(KINDS[region.kind].rgb)),
          el(matches?.(region) ? "mark" : "span", {}, tree.label(node)),
          region.throttled && el("span", { class: "tag" }, "throttled"),
        ),
        cell(inclusive[node]),
        cell(exclusive[node]),
        el("td", {}, visits && (region.throttled ? "≥ " : "") + amount(visits[node])),
      );
      row.onclick = (event) =>
        event.target === twisty ? this.open(node, !isOpen) : adjust({ node });
      return row;
    });
    keepingFocus(() =>
      fill(this.element, el("thead", {}, el("tr", {}, headers)), el("tbody", {}, rows)),
    );
    this.element.setAttribute("aria-activedescendant", `row-${selected}`);
    if (document.activeElement?.id !== "search") {
      document.getElementById(`row-${selected}`)?.scrollIntoView({ block: "nearest" });
    }
  }
}

/** @param {HTMLElement} root @param {Model} model */
export function treeView(root, model) {
  const table = new TreeTable(model);
  const flat = checkbox("Flat list", setting("flat") !== "", (on) => {
    table.order = { column: on ? "Itself" : "With callees", direction: -1 };
    adjust({ flat: on ? 1 : undefined });
  });
  return withPanel(root, model, [searchBox(), flat], [table.element, table.footer], () =>
    table.draw(),
  );
}
