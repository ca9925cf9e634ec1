// A report holds all that it shows.
"use strict";

const caseOf = (index) => document.querySelector(`[data-case="${index}"]`);
const copyOf = (held) =>
  held
    ? (held.content ?? held).lastElementChild.cloneNode(true)
    : "This file holds that only for the best. The page of genehunch serve has it for all.";

showRanking(document.getElementById("shown"), {
  explains: (index) => caseOf(index) !== null,
  evidence: (index) => copyOf(caseOf(index)),
  locus: (row) => copyOf(document.querySelector(`[data-plot="${row}"]`)),
});
