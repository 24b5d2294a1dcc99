// The first view: where the time went, and the findings with their links into the other views.

import { address } from "./address.js";
import { sourceLink } from "./controls.js";
import { barCell, card, el, fill, remark } from "./dom.js";
import { amount, percent, withoutPlace } from "./format.js";
import { cssColour, KINDS, swatch } from "./paint.js";

/** @import { Model } from "./model.js" */

/** @param {Overview["split"]} split */
function timeSplit(split) {
  const total = split.reduce((sum, [, seconds]) => sum + seconds, 0);
  const parts = split.filter(([, seconds]) => seconds > 0);
  const bars = parts.map(([kind, seconds]) => {
    const style = `flex:${seconds / total};background:${cssColour(KINDS[kind].rgb)}`;
    return el(
      "div",
      { style, title: KINDS[kind].name },
      seconds > total / 15 && percent(seconds / total),
    );
  });
  const entries = parts.map(([kind, seconds]) => {
    const { name, rgb } = KINDS[kind];
    return el("span", {}, swatch(cssColour(rgb)), name, el("small", {}, amount(seconds, "sec")));
  });
  return card(
    "Time of all ranks and threads",
    el("div", { class: "split" }, bars),
    el("div", { class: "legend" }, entries),
  );
}

/** @param {string} name @param {string} value @param {string} meaning */
export function figure(name, value, meaning) {
  return card(name, el("div", { class: "figure" }, value), remark(meaning));
}

/** @param {Model} model @param {Finding} finding @param {Site} site */
function siteRow(model, finding, site) {
  const isCause = site === finding.cause;
  // A wait's metric is zero at its cause.
  const { tree, metric } = model.measureOf(isCause ? null : finding.metric);
  const node = tree === model.trees[0] ? site.call_path : tree.find(site.path);
  /** @param {string} view @param {string} title @param {Record<string, string | undefined>} [more] */
  const link = (view, title, more) =>
    el("a", { href: address({ view, metric: metric.key, node, ...more }, "") }, title);
  const [name, wait] = [site.path.at(-1), isCause ? undefined : finding.moment?.join("_")];
  return el(
    "div",
    { class: "spot" },
    el("small", {}, isCause ? "Cause" : "Where"),
    el(
      "code",
      { title: site.path.join("\n") },
      withoutPlace(node === undefined ? (name ?? "") : tree.label(node)),
    ),
    sourceLink(model, site.file ?? "", site.line ?? 0),
    el(
      "span",
      { class: "links" },
      link("tree", "Call tree"),
      link("flame", "Flame graph"),
      link("heat", "Heat map"),
      model.run.timeline && link("timeline", "Timeline", wait ? { wait } : { q: name }),
    ),
  );
}

/** @param {Model} model @param {Finding} finding */
function findingCard(model, finding) {
  const sites = model.measures.length > 0 ? [finding.site, finding.cause] : [];
  return el(
    "article",
    { class: "finding" },
    el(
      "div",
      { class: "stake" },
      percent(finding.share),
      el("small", {}, amount(finding.seconds, "sec")),
    ),
    el(
      "div",
      {},
      el("h3", {}, finding.title),
      el("p", {}, el("b", {}, "Why: "), finding.why),
      el("p", {}, el("b", {}, "Advice: "), finding.advice),
      sites.map((site) => site && siteRow(model, finding, site)),
    ),
  );
}

/** @param {Model} model */
function topFunctions(model) {
  const { functions } = model.run.overview;
  const rows = functions.map(([{ name, call_path: node, exclusive }, share]) => {
    const href = address({ view: "tree", node }, "");
    const link = el("a", { href, title: name }, model.trees[0].regions[node].short);
    const [least, mean, most] = [exclusive.min, exclusive.mean, exclusive.max].map((it) =>
      amount(it, "sec"),
    );
    const time = barCell(amount(exclusive.sum, "sec"), share);
    time.append(el("small", {}, percent(share)));
    const title = `The mean is ${mean}, and rank ${exclusive.max_rank} has the most`;
    return el(
      "tr",
      {},
      el("td", {}, link),
      time,
      el("td", { title }, least === most ? most : `${least} – ${most}`),
    );
  });
  const head = ["Function", "Itself", "Per rank"].map((title) => el("th", {}, title));
  return card(
    "Top functions",
    el("table", { class: "functions" }, el("thead", {}, el("tr", {}, head)), el("tbody", {}, rows)),
  );
}

/** @param {string} title @param {string[]} notes */
export function noteCard(title, notes) {
  const items = notes.map((note) => el("li", {}, note));
  return notes.length > 0 && card(title, el("ul", {}, items));
}

/** @param {HTMLElement} root @param {Model} model @returns {undefined} */
export function overviewView(root, model) {
  const { split, efficiencies, findings, trust } = model.run.overview;
  const figures = efficiencies.map(([name, value, meaning]) =>
    figure(name, percent(value), meaning),
  );
  const found = findings.map((finding) => findingCard(model, finding));
  fill(
    root,
    el("div", { class: "figures" }, el("div", { class: "wide" }, timeSplit(split)), figures),
    el(
      "div",
      { class: "columns" },
      card(
        "Findings, by the time at stake",
        found.length > 0 ? found : remark("Nothing stands out."),
      ),
      el("div", {}, topFunctions(model), noteCard("How far to trust this", trust)),
    ),
  );
}
