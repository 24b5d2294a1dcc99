// The call trees of a run, and the metric and call path that the address selects.

import { indexSetting, setting } from "./address.js";

export class CallTree {
  /** @param {TreeData} data @param {Region[]} regions */
  constructor(data, regions) {
    this.data = data;
    this.regions = data.regions.map((index) => regions[index]);
    /** @type {number[]} */
    this.roots = [];
    /** @type {number[][]} */
    this.children = data.parents.map(() => []);
    data.parents.forEach((parent, node) => {
      (parent < 0 ? this.roots : this.children[parent]).push(node);
    });
    this.measures = data.metrics.map((metric) => new Measure(this, metric));
  }

  /** From the root down to `node`. @param {number} node */
  chain(node) {
    const nodes = [];
    for (let at = node; at >= 0; at = this.data.parents[at]) nodes.push(at);
    return nodes.reverse();
  }

  /** @param {number} node */
  label(node) {
    const parameters = this.data.parameters[node];
    return this.regions[node].short + (parameters ? ` [${parameters}]` : "");
  }

  /**
   * The call path that ends with most of `names`. The trees of a profile and of a trace can differ
   * near their roots.
   * @param {string[]} names
   */
  find(names) {
    let [best, longest] = [-1, 0];
    this.regions.forEach((_, node) => {
      let [length, at] = [0, node];
      while (at >= 0 && this.regions[at].name === names[names.length - 1 - length]) {
        [length, at] = [length + 1, this.data.parents[at]];
      }
      if (length > longest) [best, longest] = [node, length];
    });
    return best < 0 ? undefined : best;
  }
}

/** One metric on one call tree. */
export class Measure {
  /** @type {{inclusive: Float64Array, exclusive: Float64Array} | undefined} */
  #columns;

  /** @param {CallTree} tree @param {Metric} metric */
  constructor(tree, metric) {
    this.tree = tree;
    this.metric = metric;
  }

  get #dense() {
    /** @param {number[]} values */
    const spread = (values) => {
      const column = new Float64Array(this.tree.regions.length);
      for (const [index, node] of this.metric.nodes.entries()) column[node] = values[index];
      return column;
    };
    this.#columns ??= {
      inclusive: spread(this.metric.inclusive),
      exclusive: spread(this.metric.exclusive),
    };
    return this.#columns;
  }

  get inclusive() {
    return this.#dense.inclusive;
  }

  get exclusive() {
    return this.#dense.exclusive;
  }

  get total() {
    return this.tree.roots.reduce((sum, root) => sum + this.inclusive[root], 0);
  }

  /** A value per location, unless the page has no room for them. @param {number} node @param {boolean} inclusive */
  row(node, inclusive) {
    const { inclusiveRows, exclusiveRows } = this.metric;
    const row = (inclusive ? inclusiveRows[node] : undefined) ?? exclusiveRows[node];
    const isZero = (inclusive ? this.inclusive : this.exclusive)[node] === 0;
    return row ?? (isZero ? this.tree.data.locations.map(() => 0) : undefined);
  }
}

export class Model {
  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    this.trees = run.trees.map((tree) => new CallTree(tree, run.regions));
    this.measures = this.trees.flatMap((tree) => tree.measures);
  }

  /** Time, unless the metric has values. @param {string | null} key */
  measureOf(key) {
    return this.measures.find((it) => it.metric.key === key) ?? this.measures[0];
  }

  get measure() {
    return this.measureOf(setting("metric"));
  }

  get node() {
    return indexSetting("node", this.measure.tree.regions.length);
  }

  /** @param {string} file @param {number} line */
  source(file, line) {
    const index = this.run.sources.findIndex((it) => it.path === file && line in it.lines);
    return index < 0 ? undefined : index;
  }
}

/** Tests names against the search, or is undefined without one. */
export function searchTest() {
  const wanted = setting("q").trim().toLowerCase();
  /** @param {Region} region */
  const test = (region) => region.name.toLowerCase().includes(wanted);
  return wanted ? test : undefined;
}
