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
  if (total === 0) return undefined;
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
  const shown = model.measures.find((it) => it.metric.key.endsWith(`:${finding.metric}`));
  const { tree, metric } = (!isCause && shown) || model.measures[0];
  const caller = model.run.regions.find((region) => region.name === site.caller);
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
    caller && el("span", { title: caller.name }, `from ${withoutPlace(caller.short)}, defined at`),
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
  if (rows.length === 0) return undefined;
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

/** @param {Model} model @param {Unfinished} unfinished */
function unfinishedCard(model, { why, places }) {
  const rows = places.map(([who, ending, calls, seconds]) => {
    const names = calls.map(([full, short], depth) =>
      el("code", { title: full }, depth > 0 && " › ", short),
    );
    const q = calls.at(-1)?.[0];
    const timeline = el("a", { href: address({ view: "timeline", q }, "") }, "Timeline");
    return el(
      "div",
      { class: "spot" },
      el("b", {}, who),
      ending && el("span", { class: "tag" }, ending),
      el("span", {}, q ? names : "outside all recorded calls"),
      q && el("small", {}, `for ${amount(seconds, "sec")}`),
      el("span", { class: "links" }, model.run.timeline && timeline),
    );
  });
  return el(
    "section",
    { id: "unfinished", class: "card" },
    el("h3", {}, `The run did not finish: ${why}`),
    el("div", { class: "places" }, rows),
    remark("All views cover only what was recorded until then."),
  );
}

/** @param {HTMLElement} root @param {Model} model @returns {undefined} */
export function overviewView(root, model) {
  const { unfinished, split, efficiencies, findings, withoutFindings, trust } = model.run.overview;
  const figures = efficiencies.map(([name, value, meaning]) =>
    figure(name, percent(value), meaning),
  );
  const found = findings.map((finding) => findingCard(model, finding));
  fill(
    root,
    unfinished && unfinishedCard(model, unfinished),
    el("div", { class: "figures" }, el("div", { class: "wide" }, timeSplit(split)), figures),
    el(
      "div",
      { class: "columns" },
      card("Findings, by the time at stake", found.length > 0 ? found : remark(withoutFindings)),
      el("div", {}, topFunctions(model), noteCard("How far to trust this", trust)),
    ),
  );
}
