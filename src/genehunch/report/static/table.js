// A table that sorts and searches any number of rows, and draws a few at a time.
"use strict";

const MORE_ROWS = 100;
const collator = new Intl.Collator("en", { numeric: true });

/** A probability never reads as a certainty that it is not. */
function percent(share) {
  if (share < 0.0005) return "<0.1%";
  if (share >= 0.995 && share < 1) return ">99%";
  return `${(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`;
}

function formatted(value, style) {
  if (value === null) return "";
  if (style === "percent") return percent(value);
  if (style === "exact" || typeof value !== "number") return String(value);
  if (Number.isInteger(2 * value)) return value.toLocaleString("en");
  return Math.abs(value) < 0.001 ? value.toExponential(2) : value.toPrecision(3);
}

/** A user's own column is text, yet 1e-8 belongs before 0.05. */
function compared(one, other) {
  const [first, second] = [Number(one), Number(other)];
  if (isNaN(first) && isNaN(second)) return collator.compare(one, other);
  return isNaN(first) - isNaN(second) || first - second;
}

/** A CSV field that no spreadsheet runs as a formula. */
function field(value) {
  if (typeof value !== "string" && !Array.isArray(value)) return value ?? "";
  const text = String(value);
  const risky = /^\s*[-+=@]/.test(text) && isNaN(text);
  return `"${risky ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

/** `cells` maps a column's key to a function that makes its cell from a getter of the row. */
function makeTable(root, cells = new Map()) {
  const data = JSON.parse(root.querySelector("script").textContent);
  const columns = [...root.querySelectorAll("th")].map((head, at) => {
    return { head, key: head.dataset.key, style: head.className, values: data[at] };
  });
  const visible = columns.filter(({ head }) => !head.hidden);
  const byKey = new Map(columns.map(({ key, values }) => [key, values]));
  const [search, more] = [root.querySelector("[type=search]"), root.querySelector(".more")];
  const order = [...data[0].keys()];
  const first = Number(root.dataset.rows);
  let [rows, shown, texts] = [order, first, null];

  function line(row) {
    const value = (key) => byKey.get(key)?.[row] ?? null;
    const cell = ({ key, style }) => {
      const content = cells.get(key)?.(value) ?? [formatted(value(key), style)];
      const made = element("td", { className: style }, ...content);
      made.dataset.key = key;
      return made;
    };
    return element("tr", {}, ...visible.map(cell));
  }

  function draw() {
    root.querySelector("tbody").replaceChildren(...rows.slice(0, shown).map(line));
    const [drawn, all] = [Math.min(shown, rows.length), rows.length].map(formatted);
    root.querySelector(".count").textContent = rows.length
      ? `Showing ${drawn} of ${all}`
      : "Nothing matches";
    more.hidden = shown >= rows.length;
  }

  function filter() {
    const words = search.value.toLowerCase().split(",").map((word) => word.trim()).filter(Boolean);
    const hiding = [...root.querySelectorAll("[data-hides]:checked")];
    const flags = hiding.map((box) => byKey.get(box.dataset.hides));
    if (words.length && !texts) {
      const searched = columns.filter(({ key, style }) => key[0] !== " " && /text|exact/.test(style));
      texts = data[0].map((_, row) => searched.map((c) => c.values[row]).join("\n").toLowerCase());
    }
    const found = (row) => !words.length || words.some((word) => texts[row].includes(word));
    rows = order.filter((row) => found(row) && !flags.some((flag) => flag[row]));
    shown = first;
    draw();
  }

  function sort({ head, values }) {
    const sign = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    columns.forEach((column) => column.head.removeAttribute("aria-sort"));
    head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const empty = (row) => values[row] === null;
    order.sort((a, b) => empty(a) - empty(b) || sign * compared(values[a], values[b]) || a - b);
    filter();
  }

  function save() {
    const kept = columns.filter(({ key }) => key[0] !== " ");
    const lines = [kept.map((c) => c.key), ...rows.map((row) => kept.map((c) => c.values[row]))];
    const text = lines.map((values) => `${values.map(field).join(",")}\r\n`).join("");
    saveFile(`${root.dataset.name}.csv`, new Blob([text], { type: "text/csv" }));
  }

  visible.forEach((column) => column.head.addEventListener("click", () => sort(column)));
  root.addEventListener("input", filter);
  root.querySelector(".export").addEventListener("click", save);
  more.addEventListener("click", () => {
    shown += MORE_ROWS;
    draw();
  });
  draw();
}
