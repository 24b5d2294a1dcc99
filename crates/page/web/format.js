// Numbers as people read them.

/** @type {Record<string, [number, string][]>} */
const SCALES = {
  sec: [
    [1, " s"],
    [1e-3, " ms"],
    [1e-6, " µs"],
    [1e-9, " ns"],
  ],
  bytes: [
    [1e12, " TB"],
    [1e9, " GB"],
    [1e6, " MB"],
    [1e3, " kB"],
    [1, " B"],
  ],
};

const WHOLE = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });

/** @param {number} value @param {boolean} [keepsZeros] */
function digits(value, keepsZeros) {
  if (Math.abs(value) >= 100) return WHOLE.format(value);
  return keepsZeros ? value.toPrecision(3) : String(Number(value.toPrecision(3)));
}

/** @param {number} value @param {string} [unit] */
export function amount(value, unit = "occ") {
  if (unit === "share") return percent(value);
  if (unit === "cores" && value === 1) return "1 core";
  const scales = SCALES[unit];
  if (!scales) return digits(value) + (["occ", "#", ""].includes(unit) ? "" : ` ${unit}`);
  if (value === 0) return "0";
  const [factor, suffix] =
    scales.find(([size]) => Math.abs(value) >= size * 0.9995) ?? scales[scales.length - 1];
  return digits(value / factor, unit === "sec") + suffix;
}

/** @param {number} share */
export function percent(share) {
  if (share > 0 && share < 0.0005) return "<0.1%";
  return Number.isFinite(share)
    ? `${(share * 100).toFixed(Math.abs(share) < 0.0995 ? 1 : 0)}%`
    : "";
}

/** Seconds with the decimals that tell `step` apart. @param {number} seconds @param {number} step */
export function instant(seconds, step) {
  return seconds.toFixed(Math.max(0, Math.min(9, Math.ceil(-Math.log10(step) - 1e-9))));
}

/** The next of 1, 2, 5, 10, 20 and so on. @param {number} least */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/** @param {string} file @param {number} line */
export function fileAndLine(file, line) {
  return line > 0 ? `${file.slice(file.lastIndexOf("/") + 1)}:${line}` : "";
}

/** `!$omp for @grid.c:12` as `!$omp for`, where the place is shown anyway. @param {string} name */
export function withoutPlace(name) {
  return name.replace(/ @\S+:\d+$/, "");
}
