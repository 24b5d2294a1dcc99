// What is shown lives in the address after `#`, so links, bookmarks and the back button work.

/** @typedef {Record<string, string | number | undefined>} Changes Undefined removes a key. */

/** @param {string} key */
export function setting(key) {
  return new URLSearchParams(location.hash.slice(1)).get(key) ?? "";
}

/** A whole number below `limit`, if the address has one. @param {string} key @param {number} limit */
export function indexSetting(key, limit) {
  const text = setting(key);
  return /^\d+$/.test(text) && Number(text) < limit ? Number(text) : undefined;
}

/** @param {Changes} changes @param {string} [base] */
export function address(changes, base = location.hash.slice(1)) {
  const settings = new URLSearchParams(base);
  for (const [key, value] of Object.entries(changes)) {
    if (value === undefined || value === "") settings.delete(key);
    else settings.set(key, String(value));
  }
  return `#${settings}`;
}

/** Changes the view without an entry in the history. @param {Changes} changes */
export function adjust(changes) {
  history.replaceState(null, "", address(changes));
  dispatchEvent(new Event("hashchange"));
}
