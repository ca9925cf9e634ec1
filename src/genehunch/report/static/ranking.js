// Brings a ranking to life, in the report and on the page.
"use strict";

/**
 * `source` says where the rest comes from: `evidence(index)` and `locus(row)` give nodes, and
 * `explains(index)` says whether a gene has one. It may have `fill` and `file`, as a table takes.
 */
function showRanking(root, source) {
  const [dialog, seeds] = [root.querySelector("dialog"), JSON.parse(root.dataset.seeds)];
  const tag = (text, title = "") => element("span", { className: `tag ${text}`, title }, text);
  const small = (text, className = "") => text && element("small", { className }, text);

  async function show(content) {
    dialog.querySelector(".content").replaceChildren(await content);
    if (!dialog.open) dialog.showModal();
    dialog.querySelector("button").focus();
    dialog.scrollTop = 0;
  }

  function symbol(value) {
    const explained = source.explains(value(" index"));
    const name = element(explained ? "button" : "span", { className: "gene" }, value("gene"));
    if (explained) name.dataset.gene = value(" index");
    return [name];
  }

  const genes = {
    gene(value) {
      const linked = value("linked") && tag("published", "Already shares a paper with a seed");
      const seed = value("seed") && value("match") === null && tag("seed", value("seed"));
      const brief = small(value("reasons") ?? value("note") ?? value("name") ?? " ", "narrow-only why");
      const status = element("span", { className: `tag narrow-only ${value("status")}` }, value("status"));
      return [...symbol(value), " ", status, " ", !value("known") && (seed || linked), small(value("name"), "wide-only"), brief];
    },
    status: (value) => [tag(value("status"))],
    reasons: (value) => [
      element("span", { className: "why" }, value("reasons")),
      !value("known") && small(value("seed")),
      small(value("note")),
    ],
  };
  const loci = {
    locus(value) {
      const name = element("button", { className: "link" }, value("locus"));
      name.dataset.locus = value(" row");
      return [name, small(value("note"))];
    },
    gene: (value) => (value("gene") ? [...symbol(value), " ", tag(value("status"))] : []),
    runner_up: (value) =>
      value("runner_up") ? [element("i", {}, value("runner_up")), ` ${percent(value("runner_up_probability"))}`] : [],
    nearest: (value) =>
      value("nearest") ? ["Yes"] : value("gene") ? ["No: ", element("i", {}, value("nearest_gene"))] : [],
  };
  const tables = {
    ranking: {
      cells: genes,
      hides: (name, value) => (name === "linked" ? value("linked") && !value("known") : value("status") === name),
      folds: root.querySelector("#loci") ? null : (value) => value("known"),
      fill: source.fill,
      file: source.file,
    },
    loci: { cells: loci },
    variants: { cells: { gene: symbol } },
  };
  root.querySelectorAll(".sortable").forEach((table) => makeTable(table, tables[table.dataset.name]));

  /** The seeds whose bits are set. */
  function unfold(button) {
    const names = seeds.filter((_, at) => (BigInt(button.dataset.rest) >> BigInt(at)) & 1n);
    const rest = element("i", { tabIndex: -1 }, `, ${names.join(", ")}`);
    button.previousSibling.remove();
    button.replaceWith(rest);
    rest.focus();
  }

  root.onclick = ({ target }) => {
    const { gene, locus, rest } = target.dataset;
    if (target === dialog) dialog.close();
    if (gene) show(source.evidence(gene));
    if (locus) show(source.locus(locus));
    if (rest) unfold(target);
  };
  // A gene's lines stand out while it is pointed at. Nothing fades, so nothing can stay faded.
  root.querySelector("#network")?.addEventListener("pointerover", ({ target, currentTarget }) => {
    for (const line of currentTarget.querySelectorAll("[data-ends]")) {
      line.classList.toggle("near", line.dataset.ends.split(" ").includes(target.dataset.gene));
    }
  });
}
