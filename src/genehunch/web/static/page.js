// Sends the form, follows its progress, and shows the result.
"use strict";

const [result, problem, waiting, task] = ["result", "error", "progress", "task"].map((id) =>
  document.getElementById(id),
);
let current = null; // The latest query: its `address` on the server, `stop` and `network`.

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
  throw new Error(answer.status >= 500 ? fault : await answer.text());
}

/** Markup from the server, which has escaped every name in it. */
async function markup(answer) {
  return element("template", { innerHTML: await answer.text() }).content;
}

function complain(error) {
  problem.textContent = error.message;
  problem.hidden = false;
  problem.focus();
}

function showProgress(step) {
  const bar = waiting.querySelector("progress");
  waiting.hidden = !step;
  task.textContent = step ? `${step.task}…` : "";
  if (step?.total) bar.value = step.done / step.total;
  else bar.removeAttribute("value");
}

/** Stop the latest query, and have the server forget it. */
function forget() {
  current?.stop.abort();
  current?.network?.destroy();
  if (current?.address) {
    fetch(current.address, { method: "DELETE", keepalive: true }).catch(() => {});
  }
  current = null;
  result.replaceChildren();
  problem.hidden = true;
  showProgress(null);
}

function checkSize(data) {
  const size = [...data.values()].reduce((total, value) => total + (value.size ?? 0), 0);
  if (size > Number(form.dataset.limit)) {
    const limit = formatted(form.dataset.limit / 1e6);
    throw new Error(`The files are larger than ${limit} MB. Compress them, or use genehunch rank.`);
  }
}

async function run(query) {
  const [body, { signal }] = [fields(), query.stop];
  checkSize(body);
  showProgress({ task: "Ranking" });
  let answer = await ask("/results", { method: "POST", body, signal });
  const address = (query.address = answer.headers.get("Content-Location"));
  while (answer.status === 202) {
    showProgress(await answer.json());
    answer = await ask(address, { signal });
  }
  result.replaceChildren(await markup(answer));
  showProgress(null);
  result.querySelector("h1").focus({ preventScroll: true });
  const drawn = showRanking(result, {
    explains: () => true,
    evidence: (index) => ask(`${address}/${index}`).then(markup, (error) => error.message),
    locus: (row) => ask(`${address}/locus${row}`).then(markup, (error) => error.message),
    elements: () => ask(`${address}/network`, { signal }).then((network) => network.json()),
  });
  result.querySelector("section:first-child").scrollIntoView({ block: "nearest" });
  query.network = await drawn;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  forget();
  const query = (current = { stop: new AbortController() });
  run(query).catch((error) => {
    if (query !== current) return;
    showProgress(null);
    complain(error);
  });
});
document.getElementById("cancel").onclick = () => {
  forget();
  task.textContent = "Cancelled.";
  form.querySelector(".primary").focus();
};
addEventListener("pagehide", forget);
