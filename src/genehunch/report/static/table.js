// A table that sorts and searches any number of rows, and draws a few at a time.
"use strict";

const [MORE_ROWS, UNFOLDED] = [100, 5];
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

/** A byte order mark tells Excel that the text is UTF-8. */
function csv(columns, rows) {
  const lines = [columns.map((c) => c.key), ...rows.map((row) => columns.map((c) => c.values[row]))];
  const text = lines.map((values) => `${values.map(field).join(",")}\r\n`).join("");
  return new Blob(["\ufeff", text], { type: "text/csv" });
}

/**
 * The rows that hold any item of a search, and the items that none holds. Each of `texts` has a
 * cell to a line. In a list, an item that is a whole cell, as a symbol is, finds only such cells.
 */
function searched(texts, search) {
  const holding = (part) => [...texts.keys()].filter((row) => texts[row].includes(part));
  const parts = search.toLowerCase().split(/[,;\t]/).map((part) => part.trim()).filter(Boolean);
  const items = parts.flatMap((part) => (/\s/.test(part) && !holding(part).length ? part.split(/\s+/) : part));
  const hits = items.map((item) => {
    const whole = items.length > 1 ? holding(`\n${item}\n`) : [];
    return whole.length ? whole : holding(item);
  });
  return { found: new Set(hits.flat()), missing: items.filter((_, at) => !hits[at].length) };
}

/**
 * All settings are optional. `cells` maps a column's key to a function that makes its cell from a
 * getter of the row. `hides(name, value)` says whether a ticked box hides a row. `folds(value)`
 * marks rows of which only a few come at first. `fill(rows)` gives the `reasons` that rows lack.
 * `file(suffix, rows)` makes a download.
 */
function makeTable(root, { cells = {}, hides, folds, fill, file } = {}) {
  const data = JSON.parse(root.querySelector("script").textContent);
  const columns = [...root.querySelectorAll("th")].map((head, at) => {
    return { head, key: head.dataset.key, style: head.className, values: data[at] };
  });
  const visible = columns.filter(({ head }) => !head.hidden);
  const byKey = new Map(columns.map(({ key, values }) => [key, values]));
  const [search, more] = [root.querySelector("[type=search]"), root.querySelector(".more")];
  const getter = (row) => (key) => byKey.get(key)?.[row] ?? null;
  const order = [...data[0].keys()];
  const [first, asked] = [Number(root.dataset.rows), new Set()];
  let [rows, shown, texts, stated, folding] = [order, first, null, "", Boolean(folds)];

  function contents({ key, style }, row) {
    const value = getter(row);
    return (Object.hasOwn(cells, key) ? cells[key](value) : [formatted(value(key), style)]).filter(Boolean);
  }

  function line(row) {
    const cell = (column) => {
      const made = element("td", { className: column.style }, ...contents(column, row));
      made.dataset.key = column.key;
      return made;
    };
    return element("tr", {}, ...visible.map(cell));
  }

  function unfolder(count) {
    const button = element("button", { className: "link" }, `${count} more known genes`);
    button.onclick = () => {
      [folding, shown] = [false, shown + count];
      draw();
      root.querySelectorAll("tbody tr")[UNFOLDED].querySelector("button")?.focus();
    };
    return element("tr", {}, element("td", { colSpan: visible.length }, button));
  }

  async function complete(drawn, lines) {
    const reasons = byKey.get("reasons");
    const bare = drawn.filter((row) => reasons[row] === null && !asked.has(row));
    if (!bare.length) return;
    (await fill(bare)).forEach((text, at) => asked.add(bare[at]) && (reasons[bare[at]] = text));
    // Only the words change, so that the focus stays where it is.
    drawn.forEach((row, at) => {
      for (const place of lines[at].querySelectorAll(".why")) place.textContent = reasons[row] ?? place.textContent;
    });
  }

  function draw() {
    const alike = folding && !stated ? rows.filter((row) => folds(getter(row))) : [];
    const folded = new Set(alike.length > 2 * UNFOLDED ? alike.slice(UNFOLDED) : []);
    const drawn = rows.filter((row) => !folded.has(row)).slice(0, shown);
    const lines = drawn.map(line);
    root.querySelector("tbody").replaceChildren(...lines);
    if (folded.size) (lines[drawn.indexOf(alike[UNFOLDED - 1])] ?? lines.at(-1)).after(unfolder(folded.size));
    const [count, all] = [drawn.length, rows.length].map(formatted);
    root.querySelector(".count").textContent = `${rows.length ? `Showing ${count} of ${all}` : "Nothing"}${stated}.`;
    root.querySelector(".saving").textContent = stated ? `Save these ${all} rows as` : `Save all ${all} rows as`;
    more.hidden = drawn.length + folded.size >= rows.length;
    if (fill && byKey.has("reasons")) complete(drawn, lines);
  }

  function filter() {
    const boxes = [...root.querySelectorAll("[data-hides]:checked")];
    const said = boxes.map((box) => box.parentNode.textContent.trim().replace("Hide", ", without"));
    rows = order.filter((row) => !boxes.some((box) => hides(box.dataset.hides, getter(row))));
    if (/[^\s,;]/.test(search.value)) {
      // Reasons name the seeds, so a search for a gene would find its relatives too.
      const open = columns.filter(({ key, style }) => ![" index", " row", "reasons"].includes(key) && /text|exact/.test(style));
      texts ??= data[0].map((_, row) => `\n${open.map((c) => c.values[row] ?? "").join("\n")}\n`.toLowerCase());
      const { found, missing } = searched(texts, search.value);
      rows = rows.filter((row) => found.has(row));
      said.unshift(` found for “${search.value.trim()}”`);
      if (missing.length && found.size) said.push(`. Not in the table: ${missing.join(", ")}`);
    }
    [shown, stated] = [first, said.join("")];
    draw();
  }

  function sort({ head, values }) {
    const sign = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    columns.forEach((column) => column.head.removeAttribute("aria-sort"));
    head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const empty = (row) => values[row] === null;
    order.sort((a, b) => empty(a) - empty(b) || sign * compared(values[a], values[b]) || a - b);
    folding = false;
    filter();
  }

  async function save(suffix) {
    const content = file ? await file(suffix, rows) : csv(columns.filter(({ key }) => key[0] !== " "), rows);
    if (content) saveFile(`${root.dataset.name}${stated ? `-${rows.length}-rows` : ""}.${suffix}`, content);
  }

  visible.forEach((column) => column.head.addEventListener("click", () => sort(column)));
  root.addEventListener("input", filter);
  root.addEventListener("click", ({ target }) => target.dataset.export && save(target.dataset.export));
  more.addEventListener("click", () => {
    shown += MORE_ROWS;
    draw();
  });
  draw();
}
