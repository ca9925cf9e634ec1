// Sends the form, follows its progress, and shows the result.
// Each result is an entry of the tab's history: the form, the query as it was `asked`, and its `address`.
"use strict";

const [result, problem, waiting, task, stale] = ["result", "error", "progress", "task", "stale"].map((id) =>
  document.getElementById(id),
);
const blank = snapshot();
const heldFiles = new Map(); // By a result's address. A reload loses them.
let running = null; // The query under way: its `address` on the server, and its `stop`.

/** A successful answer, or an error whose message is fit to show. */
async function ask(address, options) {
  const answer = await fetch(address, options).catch(() => {
    throw new Error(
      "genehunch did not answer. If you changed a file after choosing it, choose it again. " +
        "Otherwise check that genehunch serve is still running.",
    );
  });
  if (answer.ok) return answer;
  const fault = "genehunch failed. The window in which it was started has the details.";
  const about = JSON.parse(answer.headers.get("Genehunch-Problem"));
  throw Object.assign(new Error(answer.status >= 500 ? fault : await answer.text()), about);
}

/** Markup from the server, which has escaped every name in it. */
async function markup(answer) {
  return element("template", { innerHTML: await answer.text() }).content;
}

function clearProblem() {
  problem.hidden = true;
  for (const control of form.querySelectorAll("[aria-invalid]")) {
    ["aria-invalid", "aria-errormessage"].forEach((name) => control.removeAttribute(name));
  }
}

/** Say what is wrong, mark its field, and offer what may have been meant. */
function complain({ message, field, choices }) {
  const [typed, file] = [field, `${field}_file`].map((id) => document.getElementById(id));
  const control = file && (file.files.length || !typed || !file.parentNode.querySelector(".lost").hidden) ? file : typed;
  const buttons = (choices ?? []).map((choice) => {
    const button = element("button", { type: "button" }, choice.name);
    button.onclick = () => {
      // The message quotes the words that this replaces.
      const quoted = (chip) => message.includes(`'${chip.firstChild.textContent}'`);
      if (field === "phenotypes") [...chips.children].filter(quoted).forEach((chip) => chip.remove());
      choosers[field](choice);
      form.requestSubmit();
    };
    return button;
  });
  const text = buttons.length ? message.replace(/\n {2}.*/g, "") : message;
  problem.replaceChildren(text, element("div", { className: "controls", hidden: !buttons.length }, ...buttons));
  problem.hidden = false;
  control?.setAttribute("aria-invalid", true);
  control?.setAttribute("aria-errormessage", problem.id);
  control?.closest("details")?.setAttribute("open", "");
  problem.focus();
}

function showProgress(step) {
  const bar = waiting.querySelector("progress");
  waiting.hidden = !step;
  task.textContent = step ? `${step.task}…` : "";
  if (step?.total) bar.value = step.done / step.total;
  else bar.removeAttribute("value");
}

/** Keep the form in this entry of the history, and say whether it is still the result's. */
function remember(more = {}) {
  const state = { ...history.state, form: snapshot(), ...more };
  history.replaceState(state, "");
  stale.hidden = !result.firstChild || JSON.stringify(state.form) === JSON.stringify(state.asked);
}

/** Stop the query under way, and have the server do so. */
function cancel() {
  running?.stop.abort();
  if (running?.address) fetch(running.address, { method: "DELETE", keepalive: true }).catch(() => {});
  running = null;
  showProgress(null);
}

function checkFiles(data) {
  const lost = uploads.find((upload) => !upload.querySelector(".lost").hidden && !upload.closest(":disabled"));
  if (lost) {
    const { names } = lost.querySelector(".lost").dataset;
    throw Object.assign(new Error(`Choose ${names} again, or remove it.`), { field: lost.dataset.name });
  }
  const size = [...data.values()].reduce((total, value) => total + (value.size ?? 0), 0);
  if (size > Number(form.dataset.limit)) {
    const limit = formatted(form.dataset.limit / 1e6);
    throw new Error(`The files are larger than ${limit} MB. Compress them, or use genehunch rank.`);
  }
}

function display(content, address) {
  const post = (part, rows) => ask(`${address}/${part}`, { method: "POST", body: JSON.stringify(rows) });
  const node = (part) => ask(`${address}/${part}`).then(markup, (error) => error.message);
  result.replaceChildren(content);
  showRanking(result.firstElementChild, {
    explains: () => true,
    evidence: node,
    locus: (row) => node(`locus${row}`),
    fill: (rows) => post("reasons", rows).then((answer) => answer.json(), () => []),
    file: (suffix, rows) => post(`ranking.${suffix}`, rows).then((answer) => answer.blob(), complain),
  });
}

/** Follow a query to its end, and give it a new entry. Until then, the last result stays. */
async function follow(query, answer, asked) {
  const { signal } = query.stop;
  const address = (query.address = answer.headers.get("Content-Location"));
  while (answer.status === 202) {
    remember({ pending: { address, asked } });
    showProgress(await answer.json());
    answer = await ask(address, { signal });
  }
  const content = await markup(answer);
  if (query !== running) return;
  const now = snapshot();
  remember({ pending: null, form: history.state?.asked ?? now });
  history.pushState({ address, asked }, "");
  heldFiles.set(address, query.files);
  display(content, address);
  remember();
  result.querySelector("h1").focus({ preventScroll: true });
  result.querySelector("section").scrollIntoView({ block: "nearest" });
}

/** Run `work(query)` as the one query under way. */
async function start(work) {
  cancel();
  clearProblem();
  const query = (running = { stop: new AbortController() });
  showProgress({ task: "Ranking" });
  const error = await work(query).catch((fault) => fault);
  if (query !== running) return;
  running = null;
  showProgress(null);
  if (!error) return;
  remember({ pending: null });
  complain(error);
}

/** Show this entry of the history. */
async function revisit() {
  const { form: kept = blank, address, pending } = history.state ?? {};
  cancel();
  clearProblem();
  result.replaceChildren();
  restore(kept, heldFiles.get(address ?? ""));
  const content = address && (await ask(address).then(markup, complain));
  if (address !== history.state?.address) return;
  if (content) display(content, address);
  remember();
  if (pending) start(async (query) => follow(query, await ask(pending.address), pending.asked));
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  start(async (query) => {
    await looking;
    const [body, asked] = [fields(), snapshot()];
    checkFiles(body);
    query.files = uploads.map(filesOf);
    if (!history.state?.address) heldFiles.set("", query.files);
    await follow(query, await ask("/results", { method: "POST", body, signal: query.stop.signal }), asked);
  });
});
document.getElementById("cancel").onclick = () => {
  cancel();
  remember({ pending: null });
  task.textContent = "Cancelled.";
  form.querySelector(".primary").focus();
};
// Browsers limit how often the history may change, so typing is kept once it pauses.
let pause;
form.addEventListener("input", () => {
  clearTimeout(pause);
  pause = setTimeout(remember, 250);
});
form.addEventListener("change", () => remember());
addEventListener("popstate", revisit);
if (history.state) revisit();
