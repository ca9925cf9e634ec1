// The form: its choices, its files, and its state, which can be kept and put back.
"use strict";

const form = document.getElementById("query");
const [chips, family] = [form.querySelector(".chosen"), document.getElementById("family")];
const uploads = [...form.querySelectorAll(".upload")];
const changed = () => form.dispatchEvent(new Event("change"));

function addPhenotype({ id, name }) {
  const remove = element("button", { type: "button", ariaLabel: `Remove ${name}` }, "×");
  const field = element("input", { type: "hidden", name: "phenotypes", value: id });
  const chip = element("li", {}, name, field, remove);
  remove.onclick = () => {
    chip.remove();
    form.querySelector("#phenotypes").focus();
    changed();
  };
  if (![...chips.querySelectorAll("input")].some((other) => other.value === id)) chips.append(chip);
}

const choosers = {
  disease({ id, name }) {
    form.elements.disease.value = name;
    form.elements.disease.dataset.id = id; // Two diseases may share a name.
    changed();
  },
  phenotypes(...items) {
    items.forEach(addPhenotype);
    form.querySelector("#phenotypes").value = "";
    changed();
  },
};

/** A list to choose from, which is shown only if there is a choice. Its first entry is the default. */
function offer(select, usual, choices) {
  const chosen = select.value;
  select.replaceChildren(new Option(usual, ""), ...choices.map(([text, value]) => new Option(text, value)));
  select.value = choices.some(([, value]) => value === chosen) ? chosen : "";
  (select.closest(".part") ?? select.parentNode).hidden = choices.length < 2;
}

/** Ask the server what there is to choose in an upload. `keep` is false for a new file. */
async function lookInside(upload, keep) {
  const [input, [sheet, column]] = [upload.querySelector("input"), upload.querySelectorAll("select")];
  const [file] = input.files.length === 1 ? input.files : [];
  const body = new FormData();
  if (!keep) upload.querySelectorAll("select").forEach((select) => (select.value = ""));
  upload.querySelector(".lost").hidden = true;
  body.set("sheet", sheet.value);
  if (file) body.set("peeked_file", file.slice(0, Number(form.dataset.peeked)), file.name);
  const answer = file && (await fetch("/contents", { method: "POST", body }).catch(() => null));
  const { samples, sheets = [], columns = [] } = answer?.ok ? await answer.json() : {};
  if (file && file !== input.files[0]) return;
  offer(sheet, "Find it", sheets.map((name) => [name, name]));
  if (column) offer(column, "Find it", columns.map(({ name, example }) => [`${name} (${example})`, name]));
  if (upload.dataset.name === "candidates") {
    family.hidden = family.disabled = !samples;
    offer(form.elements.sample, "By pedigree", (samples ?? []).map((name) => [name, name]));
  }
  changed();
}

/** The uploads that are being looked into. A query waits for them. */
let looking = Promise.resolve();

function reread(upload, keep) {
  looking = Promise.all([looking, lookInside(upload, keep)]);
}

/** Show what goes with the choices made. What is folded away is named, so it never acts unseen. */
function refresh() {
  for (const upload of uploads) {
    const isEmpty = !upload.querySelector("input").files.length && upload.querySelector(".lost").hidden;
    upload.querySelector("button").hidden = isEmpty;
  }
  const { method, permutations } = form.elements;
  document.getElementById("about-method").textContent = method.selectedOptions[0].title;
  const unticked = form.querySelectorAll("[name=layer]:not(:checked)").length;
  const files = [...form.querySelectorAll("#options [type=file]")].flatMap((input) => [...input.files]);
  const said = [
    method.selectedIndex && method.value,
    permutations.selectedIndex && "p-values",
    unticked && `${unticked} unticked`,
    ...files.map((file) => file.name),
  ].filter(Boolean);
  document.getElementById("changed").textContent = said.length ? `: ${said.join(", ")}` : "";
}

/** What to send to the server. */
function fields() {
  const data = new FormData(form);
  const chosen = form.elements.disease?.dataset.id;
  if (chosen) data.set("disease", chosen);
  for (const box of form.querySelectorAll("[name=layer]:not(:checked)")) data.append("without", box.value);
  return data;
}

const controls = () => [...form.querySelectorAll("input:not([type=hidden], [type=file]), select, textarea")];
const filesOf = (upload) => [...upload.querySelector("input").files];

/** The form as plain data. Of a file it has only the name. */
function snapshot() {
  const named = (upload) => {
    const lost = upload.querySelector(".lost");
    return lost.hidden ? filesOf(upload).map((file) => file.name).join(", ") : lost.dataset.names;
  };
  return {
    values: controls().map((control) => (control.type === "checkbox" ? control.checked : control.value)),
    disease: form.elements.disease?.dataset.id ?? "",
    phenotypes: [...(chips?.children ?? [])].map((chip) => {
      return { id: chip.querySelector("input").value, name: chip.firstChild.textContent };
    }),
    files: uploads.map(named),
    family: !family.hidden,
  };
}

/** Put a snapshot back, with each upload's `files` if this tab still holds them. */
function restore(kept, files) {
  controls().forEach((control, at) => {
    const value = kept.values[at];
    if (control.tagName === "SELECT" && value && ![...control.options].some((o) => o.value === value)) {
      control.replaceChildren(control.options[0] ?? new Option("Find it", ""), new Option(value, value));
      (control.closest(".part") ?? control.parentNode).hidden = false;
    }
    control[control.type === "checkbox" ? "checked" : "value"] = value;
  });
  if (form.elements.disease) form.elements.disease.dataset.id = kept.disease;
  chips?.replaceChildren();
  kept.phenotypes.forEach(addPhenotype);
  family.hidden = family.disabled = !kept.family;
  uploads.forEach((upload, at) => {
    const [held, lost, names] = [new DataTransfer(), upload.querySelector(".lost"), kept.files[at]];
    files?.[at].forEach((file) => held.items.add(file));
    upload.querySelector("input").files = held.files;
    lost.hidden = !names || held.files.length > 0;
    lost.dataset.names = names;
    lost.textContent = `This was ${names}. To rank again, choose it again or remove it.`;
    if (lost.hidden) reread(upload, true);
  });
  refresh();
}

for (const root of form.querySelectorAll(".combobox")) {
  const name = root.querySelector("input").name;
  const keep = (text) => choosers[name](...text.split(";").map((part) => ({ id: part.trim(), name: part.trim() })).filter((item) => item.id));
  suggest(root, choosers[name], name === "phenotypes" && keep);
}
for (const upload of uploads) {
  const [input, lost] = [upload.querySelector("input"), upload.querySelector(".lost")];
  input.onchange = () => reread(upload, !lost.hidden && filesOf(upload)[0]?.name === lost.dataset.names);
  upload.querySelector("select").onchange = () => reread(upload, true);
  upload.querySelector("button").onclick = () => {
    input.value = "";
    input.focus();
    reread(upload, false);
  };
}
for (const button of form.querySelectorAll("[data-tick]")) {
  button.onclick = () => {
    form.querySelectorAll("[name=layer]").forEach((box) => (box.checked = Boolean(button.dataset.tick)));
    changed();
  };
}
form.addEventListener("change", refresh);
refresh();
