// Brings a ranking to life, in the report and on the page.
"use strict";

/**
 * `source` says where the rest comes from: `explains(index)`, whether a gene has evidence;
 * `evidence(index)`, which gives it as a node; and `elements()`, which gives the network.
 * Returns the network once it is drawn.
 */
async function showRanking(root, source) {
  const dialog = root.querySelector("dialog");

  async function select(index) {
    dialog.querySelector(".content").replaceChildren(await source.evidence(index));
    if (!dialog.open) dialog.showModal();
    dialog.scrollTop = 0;
  }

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

  makeTable(root.querySelector(".sortable"), new Map([["gene", gene], ["status", status], ["reasons", why]]));
  root.onclick = ({ target }) => {
    if (target === dialog) dialog.close();
    if (target.dataset.gene) select(Number(target.dataset.gene));
  };
  return drawNetwork(root.querySelector("#network"), await source.elements(), select);
}
