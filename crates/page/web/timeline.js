// The timeline's controls: zoom, pan, what is under the pointer, and what was cut.

import { adjust, setting } from "./address.js";
import { AXIS, Chart, GUTTER, STACK_ROW } from "./chart.js";
import { searchBox } from "./controls.js";
import { button, checkbox, clamp, el, fill, hideTip, onKeys, remark, showTip } from "./dom.js";
import { amount, instant, percent } from "./format.js";
import { Trace } from "./lanes.js";
import { searchTest } from "./model.js";
import { KINDS, legend, swatch } from "./paint.js";

/** @import { Model } from "./model.js" */

/** @param {number} nanoseconds */
function duration(nanoseconds) {
  return amount(nanoseconds / 1e9, "sec");
}

/** @param {Chart} chart @param {number} x @param {number} y */
function describeArrow(chart, x, y) {
  const near = chart.arrows.find((message) => {
    const [x0, y0, x1, y1] = chart.arrow(message);
    const [dx, dy] = [x1 - x0, y1 - y0];
    const along = clamp(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy), 0, 1);
    return Math.hypot(x0 + along * dx - x, y0 + along * dy - y) < 3;
  });
  if (!near) return [];
  const [sent, received, sender, receiver, bytes, tag] = near;
  const ends = `${chart.trace.name(sender)} → ${chart.trace.name(receiver)}`;
  return [
    `Message of ${amount(bytes, "bytes")}, tag ${tag}, ${duration(received - sent)}: ${ends}`,
  ];
}

/** @param {Chart} chart @param {number} x @param {number} y */
function describePoint(chart, x, y) {
  const [{ trace }, index, time] = [chart, chart.laneAt(y), chart.time(x)];
  const lane = trace.lanes[index];
  if (!lane || y < AXIS) return [];
  if (x < GUTTER) return [trace.name(index), "Click to show or hide its call stack."];
  const at = lane.at(time);
  const depth = Math.floor((y - chart.y(index) - chart.laneHeight) / STACK_ROW) + 1;
  const path = depth > 0 ? trace.ancestor(lane.paths[at] ?? 0, depth) : (lane.paths[at] ?? 0);
  const length = duration(lane.ends[at] - lane.starts[at]);
  const lines = [];
  if (lane.isMerged[at] && depth <= 0) {
    lines.push(`Short calls, merged over ${length}`);
    for (let part = at; lane.ends[part] === lane.ends[at] && lane.isMerged[part]; part++) {
      const region = lane.paths[part] > 0 ? trace.regions[lane.paths[part]] : undefined;
      const what = region
        ? `${KINDS[trace.kinds[lane.paths[part]]].name}, such as ${region.short}`
        : "Outside any call";
      lines.push(`${percent(lane.share(part))} ${what}`);
    }
  } else if (path > 0) {
    const caller = trace.parents[path];
    lines.push(trace.regions[path].name);
    if (depth <= 0) lines.push(`${length} until the next call or return`);
    if (caller > 0) lines.push(`Called by ${trace.regions[caller].short}`);
  }
  /** @param {IntervalData["kept"]} intervals */
  const covering = (intervals) => intervals.find((it) => it[0] <= time && time < it[0] + it[1]);
  const wait = covering(trace.waits[index]);
  if (wait) {
    const partner = wait[4] === null ? "" : `, for ${trace.name(wait[4])}`;
    lines.push(`${trace.data.waitNames[wait[3]]}: ${duration(wait[1])}${partner}`);
  }
  if (covering(trace.critical[index])) lines.push("On the critical path");
  const moment = instant(trace.data.from + time / 1e9, (chart.to - chart.from) / 1e12);
  return [...lines, ...describeArrow(chart, x, y), `${trace.name(index)}, at ${moment} s`];
}

/** What the page lacks of the trace. @param {TimelineData} data */
function cutDetail({ lanes, omittedLanes, messages, totalMessages, waits, critical }) {
  const resolution = lanes.reduce((most, lane) => Math.max(most, lane.resolution), 0);
  /** @param {IntervalData} intervals @param {string} what */
  const shortOnes = ({ kept, total }, what) =>
    kept.length < total &&
    `the shortest ${amount(total - kept.length)} ${what} are shown as shading`;
  return [
    resolution > 0 && `calls under ${duration(resolution)} may be merged`,
    messages.length < totalMessages &&
      `${amount(messages.length)} of ${amount(totalMessages)} messages are kept`,
    shortOnes(waits, "waits"),
    shortOnes(critical, "parts of the critical path"),
    omittedLanes > 0 && `the last ${amount(omittedLanes)} threads are left out`,
  ].filter(Boolean);
}

/** @param {Chart} chart @param {HTMLElement} scroller @param {() => void} redraw */
function steerByPointer(chart, scroller, redraw) {
  const { canvas } = chart;
  /** @type {{x: number, y: number, from: number, scroll: number, hasMoved: boolean} | undefined} */
  let drag;
  canvas.onpointerdown = ({ clientX, clientY, pointerId }) => {
    drag = { x: clientX, y: clientY, from: chart.from, scroll: chart.scroll, hasMoved: false };
    canvas.setPointerCapture(pointerId);
  };
  canvas.onpointermove = (event) => {
    if (!drag) return showTip(event, describePoint(chart, event.offsetX, event.offsetY));
    const [dx, dy] = [event.clientX - drag.x, event.clientY - drag.y];
    drag.hasMoved ||= Math.hypot(dx, dy) > 3;
    chart.show(drag.from - (chart.time(dx) - chart.time(0)), chart.to - chart.from);
    scroller.scrollTop = drag.scroll - dy;
    redraw();
  };
  canvas.onpointerup = ({ offsetX, offsetY }) => {
    const lane = chart.trace.lanes[chart.laneAt(offsetY)];
    if (lane && !drag?.hasMoved && offsetX < GUTTER) lane.isOpen = !lane.isOpen;
    drag = undefined;
    redraw();
  };
  canvas.onpointercancel = () => {
    drag = undefined;
  };
  canvas.onpointerleave = hideTip;
  canvas.ondblclick = ({ offsetX }) => {
    if (offsetX >= GUTTER) chart.zoom(1 / 4, chart.time(offsetX));
    redraw();
  };
  canvas.onwheel = (event) => {
    if (event.offsetX < GUTTER) return;
    event.preventDefault();
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    chart.zoom(1.003 ** (event.deltaY * pixels), chart.time(event.offsetX));
    chart.show(chart.time(GUTTER + event.deltaX * pixels), chart.to - chart.from);
    redraw();
  };
}

/** @param {Chart} chart @param {HTMLElement} scroller @param {() => void} redraw */
function keyActions(chart, scroller, redraw) {
  const { lanes, data } = chart.trace;
  /** @param {number} share */
  const pan = (share) =>
    chart.show(chart.from + (chart.to - chart.from) * share, chart.to - chart.from);
  /** @param {number} step */
  const focus = (step) => {
    chart.focused = clamp(chart.focused + step, 0, lanes.length - 1);
    const top = chart.tops[chart.focused];
    scroller.scrollTop = clamp(chart.scroll, top + AXIS + chart.laneHeight - chart.height, top);
  };
  const actions = {
    "+": () => chart.zoom(1 / 2),
    "=": () => chart.zoom(1 / 2),
    "-": () => chart.zoom(2),
    Home: () => chart.show(0, data.length),
    ArrowLeft: () => pan(-0.2),
    ArrowRight: () => pan(0.2),
    ArrowUp: () => focus(-1),
    ArrowDown: () => focus(1),
    Enter() {
      const lane = lanes[chart.focused];
      if (lane) lane.isOpen = !lane.isOpen;
    },
  };
  /** @param {() => void} action */
  const drawn = (action) => () => {
    action();
    redraw();
  };
  return Object.fromEntries(Object.entries(actions).map(([key, action]) => [key, drawn(action)]));
}

/** Zooms to a finding's wait, if the window has it. @param {Chart} chart @param {number[]} moment In seconds. */
function showWait(chart, moment) {
  const { from, length, waits } = chart.trace.data;
  const [start, end] = moment.map((seconds) => (seconds - from) * 1e9);
  if (!(end > 0 && start < length)) return;
  chart.show(2 * start - end, 3 * (end - start));
  const wait = waits.kept.find((it) => Math.abs(it[0] - start) + Math.abs(it[0] + it[1] - end) < 3);
  chart.focused = wait?.[2] ?? -1;
}

/** Keeps its zoom while other views are shown. @type {Chart | undefined} */
let keptChart;

/** @param {HTMLElement} root @param {Model} model @param {TimelineData} data */
export function timelineView(root, model, data) {
  keptChart ??= new Chart(new Trace(data, model.run.regions));
  const chart = keptChart;
  // A copy drops the listeners of an earlier visit.
  chart.canvas = /** @type {HTMLCanvasElement} */ (chart.canvas.cloneNode());
  const [spacer, status, flags] = [
    el("div", {}, chart.canvas),
    el("span", { id: "range" }),
    el("code"),
  ];
  const scroller = el("div", { id: "lanes" }, spacer);
  const draw = () => {
    if (!scroller.isConnected) return;
    const room = Math.max(240, Math.floor(innerHeight - scroller.offsetTop - 70));
    const height = chart.layOut(room);
    chart.height = Math.min(room, height);
    [spacer.style.height, scroller.style.height] = [`${height}px`, `${chart.height}px`];
    [chart.width, chart.scroll] = [
      Math.max(GUTTER + 50, spacer.clientWidth),
      Math.round(scroller.scrollTop),
    ];
    chart.draw();
    const span = chart.to - chart.from;
    const [from, to] = [chart.from, chart.to].map((it) =>
      instant(data.from + it / 1e9, span / 1e12),
    );
    const { arrows, messagesInView } = chart;
    const thinned = ` · ${arrows.length} of ${amount(messagesInView)} arrows drawn, zoom in for all`;
    fill(
      status,
      `${from} s to ${to} s (${duration(span)})`,
      arrows.length < messagesInView && thinned,
    );
    fill(flags, `--from ${from} --to ${to}`);
  };
  let frame = 0;
  const redraw = () => {
    hideTip();
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(draw);
  };
  const actions = keyActions(chart, scroller, redraw);
  onKeys(chart.canvas, actions);
  steerByPointer(chart, scroller, redraw);
  scroller.onscroll = redraw;

  /** @param {keyof Chart["shows"]} layer @param {string} title @param {string} [colour] */
  const toggle = (layer, title, colour) => {
    const label = checkbox(title, chart.shows[layer], (on) => {
      chart.shows[layer] = on;
      redraw();
    });
    if (colour) label.append(swatch(colour));
    return label;
  };
  const cut = cutDetail(data);
  const remedy = "To get a part in full, zoom in on it and give scorep-report ";
  const help =
    "Scroll or +/− to zoom, drag or ←/→ to pan, Home to reset. Click a name, or ↑/↓ and Enter, for its call stack.";
  fill(
    root,
    el(
      "div",
      { class: "tools" },
      searchBox(),
      button("+", "Zoom in", actions["+"]),
      button("−", "Zoom out", actions["-"]),
      button("Fit", "Show all", actions.Home),
      data.totalMessages > 0 && toggle("messages", "Messages"),
      data.waits.total > 0 && toggle("waits", "Waits", "var(--wait)"),
      data.critical.total > 0 && toggle("critical", "Critical path", "var(--text)"),
      legend(chart.trace.kinds.slice(1)),
    ),
    cut.length > 0 &&
      el(
        "p",
        { id: "cut", class: "notice" },
        `Detail was cut: ${cut.join("; ")}. ${remedy}`,
        flags,
      ),
    el("div", { class: "card flush" }, scroller),
    el("div", { class: "status" }, status, remark(help)),
  );
  return () => {
    const moment = setting("wait");
    if (moment) showWait(chart, moment.split("_").map(Number));
    chart.bars.highlight(searchTest());
    draw();
    if (!moment) return;
    scroller.scrollTop = (chart.tops[chart.focused] ?? 0) - chart.height / 2;
    adjust({ wait: undefined });
  };
}
