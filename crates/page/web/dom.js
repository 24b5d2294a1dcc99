// Builds elements. Strings only ever become text nodes or attribute values, never markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean>} [attributes] False leaves one out.
 * @param {...(Child | Child[])} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false) element.setAttribute(name, String(value));
  }
  fill(element, ...children);
  return element;
}

/** @param {Element} element @param {...(Child | Child[])} children */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat()) if (child) element.append(child);
}

/** @param {string} label @param {string} title @param {() => void} action */
export function button(label, title, action) {
  const element = el("button", { type: "button", title, "aria-label": title }, label);
  element.onclick = action;
  return element;
}

/** @param {string} label @param {boolean} checked @param {(on: boolean) => void} action */
export function checkbox(label, checked, action) {
  const input = el("input", { type: "checkbox", checked });
  input.onchange = () => action(input.checked);
  return el("label", {}, input, label);
}

/** @param {string} title @param {...(Child | Child[])} children */
export function card(title, ...children) {
  return el("section", { class: "card" }, el("h2", {}, title), ...children);
}

/** @param {...Child} children */
export function remark(...children) {
  return el("p", { class: "remark" }, ...children);
}

/** A number in front of a bar. @param {string} text @param {number} share */
export function barCell(text, share) {
  const width = Math.min(100, Math.abs(share) * 100 || 0);
  return el("td", { class: share < 0 ? "bar less" : "bar", style: `--share:${width}%` }, text);
}

/**
 * @param {string} title
 * @param {number} direction 1 or -1 if the table is sorted by this column, else 0.
 * @param {() => void} action
 */
export function sortHeader(title, direction, action) {
  const order = ["descending", "none", "ascending"][direction + 1];
  const control = button(title, `Sort by ${title}`, action);
  control.id = `sort-${title}`;
  return el("th", { "aria-sort": order }, control);
}

/** Runs `change`, and gives the focus back to the element of the same id. @param {() => void} change */
export function keepingFocus(change) {
  const id = document.activeElement?.id;
  change();
  if (id) document.getElementById(id)?.focus({ preventScroll: true });
}

/** Calls the action of a plain key. @param {HTMLElement} element @param {Record<string, () => void>} actions */
export function onKeys(element, actions) {
  element.addEventListener("keydown", (event) => {
    const action = actions[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
}

const tip = el("div", { id: "tip", role: "status", hidden: true });

/** @param {{clientX: number, clientY: number}} at @param {string[]} lines None hides it. */
export function showTip(at, lines) {
  tip.hidden = lines.length === 0;
  fill(
    tip,
    lines.map((line) => el("div", {}, line)),
  );
  document.body.append(tip);
  const fitsBelow = at.clientY + 18 + tip.offsetHeight < innerHeight;
  tip.style.left = `${Math.max(4, Math.min(at.clientX + 14, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${fitsBelow ? at.clientY + 18 : at.clientY - tip.offsetHeight - 10}px`;
}

export function hideTip() {
  tip.hidden = true;
}

/** @param {number} value @param {number} low @param {number} high */
export function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}
