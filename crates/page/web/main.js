// Reads the page's data, and shows the view that the address names.

import { address, setting } from "./address.js";
import { comparisonView } from "./comparison.js";
import { button, card, el, fill, hideTip, keepingFocus } from "./dom.js";
import { flameView } from "./flame.js";
import { heatView } from "./heat.js";
import { matrixView } from "./matrix.js";
import { Model } from "./model.js";
import { overviewView } from "./overview.js";
import { sourceView } from "./source.js";
import { timelineView } from "./timeline.js";
import { treeView } from "./tree.js";

/** @typedef {[key: string, title: string, view: View]} Tab */

/** @param {string} why @returns {View} */
function lacking(why) {
  return (root) => void fill(root, card("Nothing to show", el("p", {}, why)));
}

/** @param {Run} run @returns {Tab[]} */
function tabsOf(run) {
  const [model, { traffic, timeline, sources }] = [new Model(run), run];
  /** @param {(root: HTMLElement, model: Model) => () => void} view @returns {View} */
  const measured = (view) =>
    model.measures.length > 0 ? (root) => view(root, model) : lacking("The run has no values.");
  const noTrace = lacking(
    "This view needs a trace. Run the program with SCOREP_ENABLE_TRACING=yes.",
  );
  const noTraffic = timeline ? lacking("The trace has no point-to-point messages.") : noTrace;
  const noSource = lacking(
    "No source file was found. Build with -g, and write the page where the sources are.",
  );
  return [
    ["overview", "Overview", (root) => overviewView(root, model)],
    ["flame", "Flame graph", measured(flameView)],
    ["tree", "Call tree", measured(treeView)],
    ["heat", "Heat map", measured(heatView)],
    ["matrix", "Communication", traffic ? (root) => matrixView(root, traffic) : noTraffic],
    ["timeline", "Timeline", timeline ? (root) => timelineView(root, model, timeline) : noTrace],
    ["source", "Source", sources.length > 0 ? measured(sourceView) : noSource],
  ];
}

/** Follows the system until the reader chooses. @param {() => void} redraw */
function themeSwitch(redraw) {
  const [system, { classList }] = [
    matchMedia("(prefers-color-scheme: dark)"),
    document.documentElement,
  ];
  classList.toggle("dark", system.matches);
  system.onchange = () => {
    classList.toggle("dark", system.matches);
    redraw();
  };
  return button("◐", "Light or dark", () => {
    classList.toggle("dark");
    redraw();
  });
}

/** @param {PageData} data */
function start({ title, facts, run, comparison }) {
  /** @type {Tab[]} */
  const tabs = run ? tabsOf(run) : [];
  if (comparison)
    tabs.push(["comparison", "Comparison", (root) => comparisonView(root, comparison)]);
  const [nav, main] = [el("nav", { "aria-label": "Views" }), el("main")];
  /** @type {{key: string, update: ReturnType<View>} | undefined} */
  let shown;
  const show = () => {
    const [key, , view] = tabs.find((tab) => tab[0] === setting("view")) ?? tabs[0];
    const links = tabs.map(([to, name], index) => {
      const href = address({ view: to, q: undefined });
      return el(
        "a",
        { id: `tab-${to}`, href, title: `Key ${index + 1}`, "aria-current": to === key },
        name,
      );
    });
    hideTip();
    keepingFocus(() => fill(nav, tabs.length > 1 && links));
    if (shown?.key === key) return shown.update?.();
    shown = { key, update: view(main) };
    scrollTo(0, 0);
    shown.update?.();
    const content = main.querySelector("[tabindex]");
    if (content instanceof HTMLElement) content.focus({ preventScroll: true });
  };
  document.title = `${title} · scorep-report`;
  const summary = el("p", {}, facts.join(" · "));
  const mark = run?.overview.unfinished && el("span", { class: "tag" }, "did not finish");
  fill(
    document.body,
    el("header", {}, el("div", {}, el("h1", {}, title), mark, summary, themeSwitch(show)), nav),
    main,
  );
  addEventListener("hashchange", show);
  addEventListener("resize", show);
  addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof Element && event.target.matches("#search, select");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    /** @type {HTMLElement | undefined} */ (nav.children[Number(event.key) - 1])?.click();
    if (event.key !== "/") return;
    event.preventDefault();
    document.getElementById("search")?.focus();
  });
  show();
}

start(JSON.parse(document.getElementById("data")?.textContent ?? ""));
