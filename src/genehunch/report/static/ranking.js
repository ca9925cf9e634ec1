// Brings a ranking to life, in the report and on the page.
"use strict";

/**
 * `source` says where the rest comes from: `explains(index)`, whether a gene has evidence;
 * `evidence(index)` and `locus(row)`, which give nodes; and `elements()`, which gives the network.
 * Returns the network once it is drawn.
 */
async function showRanking(root, source) {
  const dialog = root.querySelector("dialog");

  async function show(content) {
    dialog.querySelector(".content").replaceChildren(await content);
    if (!dialog.open) dialog.showModal();
    dialog.scrollTop = 0;
  }

  const select = (index) => show(source.evidence(index));

  function gene(value) {
    const explained = source.explains(value(" index"));
    const name = element(explained ? "button" : "span", { className: "gene" }, value("gene"));
    if (explained) name.dataset.gene = value(" index");
    const tag = (text, title) => element("span", { className: `tag ${text}`, title }, text);
    const linked = value("linked") && tag("published", "Already shares a paper with a seed");
    const seed = value("seed") && value("match") === null && tag("seed", value("seed"));
    const mark = !value("known") && (seed || linked);
    const below = (className, text) => text && element("small", { className }, text);
    const brief = value("reasons") ?? value("seed") ?? value("note") ?? value("name");
    return [name, " ", mark, below("wide-only", value("name")), below("narrow-only", brief)];
  }

  function status(value) {
    return [element("span", { className: `tag ${value("status")}` }, value("status"))];
  }

  function why(value) {
    const remarks = [value("seed"), value("note")].filter(Boolean);
    return [value("reasons"), ...remarks.map((text) => element("small", {}, text))];
  }

  function locus(value) {
    const name = element("button", { className: "link" }, value("locus"));
    name.dataset.locus = value(" row");
    return [name, value("note") && element("small", {}, value("note"))];
  }

  const atLocus = {
    locus,
    gene: (value) => (value("gene") ? [gene(value)[0], " ", ...status(value)] : []),
    runner_up: (value) =>
      value("runner_up") ? [element("i", {}, value("runner_up")), ` ${percent(value("runner_up_probability"))}`] : [],
    nearest: (value) =>
      value("nearest") ? ["Yes"] : value("gene") ? ["No: ", element("i", {}, value("nearest_gene"))] : [],
  };
  const loci = root.querySelector("#loci .sortable");
  if (loci) makeTable(loci, new Map(Object.entries(atLocus)));
  makeTable(root.querySelector("#ranking .sortable"), new Map([["gene", gene], ["status", status], ["reasons", why]]));
  root.onclick = ({ target }) => {
    if (target === dialog) dialog.close();
    if (target.dataset.gene) select(Number(target.dataset.gene));
    if (target.dataset.locus) show(source.locus(target.dataset.locus));
  };
  return drawNetwork(root.querySelector("#network"), await source.elements(), select);
}
