// The source lines around the hot spots.

import { address, indexSetting, setting } from "./address.js";
import { card, el, fill, keepingFocus, remark } from "./dom.js";
import { amount, fileAndLine, withoutPlace } from "./format.js";

/** @import { Model } from "./model.js" */

const LISTED_SPOTS = 40;

/** Functions, and calls of libraries, with the most time of their own first. @param {Model} model */
function hotSpots(model) {
  const { tree, exclusive } = model.measures[0];
  /** @type {Map<string, {file: number, line: number, region: Region, value: number}>} */
  const spots = new Map();
  /** @param {string} path @param {number} line @param {number} node */
  const add = (path, line, node) => {
    const [file, region] = [model.source(path, line), tree.regions[node]];
    if (file === undefined) return;
    const key = `${file} ${line} ${region.name}`;
    const spot = spots.get(key) ?? { file, line, region, value: 0 };
    spot.value += exclusive[node];
    spots.set(key, spot);
  };
  tree.regions.forEach((region, node) => {
    if (region.line > 0) add(region.file, region.line, node);
    else if (node in tree.data.sites) add(...tree.data.sites[node], node);
  });
  return [...spots.values()].sort((a, b) => b.value - a.value);
}

/** @param {HTMLElement} root @param {Model} model */
export function sourceView(root, model) {
  const [spots, { sources }, { unit }] = [hotSpots(model), model.run, model.measures[0].metric];
  return () => {
    const file = indexSetting("file", sources.length) ?? spots[0]?.file ?? 0;
    const line = Number(setting("line")) || spots[0]?.line;
    const source = sources[file];
    const rows = Object.entries(source.lines).map(([key, text]) => {
      const number = Number(key);
      const notes = spots
        .filter((spot) => spot.file === file && spot.line === number)
        .map(({ value, region }) => {
          const note = `${amount(value, unit)} in ${withoutPlace(region.short)}`;
          return el("span", { class: "tag", title: region.name }, note);
        });
      const row = el("div", {}, el("b", {}, key), el("code", {}, text), notes);
      row.classList.toggle("after-gap", number > 1 && !(number - 1 in source.lines));
      row.classList.toggle("selected", number === line);
      return row;
    });
    const links = spots.slice(0, LISTED_SPOTS).map((spot, index) =>
      el(
        "a",
        {
          id: `spot-${index}`,
          href: address({ file: spot.file, line: spot.line }),
          title: spot.region.name,
          "aria-current": spot.file === file && spot.line === line,
        },
        el("span", {}, withoutPlace(spot.region.short)),
        el(
          "small",
          {},
          `${amount(spot.value, unit)} · ${fileAndLine(sources[spot.file].path, spot.line)}`,
        ),
      ),
    );
    const listing = el("div", { id: "listing", tabindex: 0 }, rows);
    const warning = "This file has changed since the run, so its lines may have moved.";
    const code = el(
      "section",
      { class: "card" },
      el("h3", {}, source.path),
      source.changed && remark(warning),
      listing,
    );
    const list = card("Hot spots, without callees", el("div", { class: "spots" }, links));
    keepingFocus(() => fill(root, el("div", { class: "with-panel" }, code, list)));
    const selected = rows.find((row) => row.classList.contains("selected"));
    listing.scrollTop = (selected?.offsetTop ?? 0) - 120;
  };
}
