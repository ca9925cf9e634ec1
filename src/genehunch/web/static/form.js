// The form: its files, and suggestions as one types.
"use strict";

const form = document.getElementById("query");

/** An editable combobox with a list of suggestions, as the ARIA practices describe it. */
function suggest(root, choose) {
  const [input, list] = [root.querySelector("input"), root.querySelector("ul")];
  let [found, active, asked] = [[], -1, 0];

  function option(item, at) {
    const genes = "genes" in item ? `, ${item.genes} gene${item.genes === 1 ? "" : "s"}` : "";
    const properties = { id: `${list.id}-${at}`, role: "option", onclick: () => take(item) };
    return element("li", properties, item.name, element("small", {}, item.id + genes));
  }

  function show(items) {
    asked += 1; // Answers that are still on their way are now out of date.
    found = items;
    list.replaceChildren(...items.map(option));
    list.hidden = !items.length;
    input.setAttribute("aria-expanded", items.length > 0);
    point(-1);
  }

  function point(at) {
    active = at;
    [...list.children].forEach((line, place) => line.setAttribute("aria-selected", place === at));
    input.setAttribute("aria-activedescendant", list.children[at]?.id ?? "");
    list.children[at]?.scrollIntoView({ block: "nearest" });
  }

  function take(item) {
    show([]);
    choose(item, input);
  }

  input.addEventListener("input", async () => {
    delete input.dataset.id;
    const [text, turn] = [input.value.trim(), (asked += 1)];
    if (text.length < 2) return show([]);
    await new Promise((resume) => setTimeout(resume, 80));
    if (turn !== asked) return;
    const address = `/suggestions/${root.dataset.kind}?${new URLSearchParams({ text })}`;
    const items = await fetch(address).then((answer) => answer.json()).catch(() => []);
    if (turn === asked) show(items);
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: active + 1, ArrowUp: Math.max(active, 0) - 1 }[event.key];
    if (step !== undefined && found.length) point((step + found.length) % found.length);
    else if (event.key === "Enter" && found[active]) take(found[active]);
    else return ["Enter", "Escape"].includes(event.key) && show([]);
    event.preventDefault();
  });
  input.addEventListener("blur", () => show([]));
  list.addEventListener("mousedown", (event) => event.preventDefault()); // Keeps the focus.
}

const choosers = {
  diseases({ id, name }, input) {
    input.value = name;
    input.dataset.id = id; // Two diseases may share a name.
  },
  phenotypes({ id, name }, input) {
    const remove = element("button", { type: "button", ariaLabel: `Remove ${name}` }, "×");
    const field = element("input", { type: "hidden", name: "phenotypes", value: id });
    const chip = element("li", {}, name, field, remove);
    remove.onclick = () => {
      chip.remove();
      input.focus();
    };
    form.querySelector(".chosen").append(chip);
    input.value = "";
  },
};

/** Show what goes with the choices made. */
function refresh() {
  for (const input of form.querySelectorAll("[type=file]")) {
    input.nextElementSibling.hidden = !input.files.length;
  }
  const [method] = form.elements.method.selectedOptions;
  document.getElementById("about-method").textContent = method.title;
}

/** What to send to the server. */
function fields() {
  const data = new FormData(form);
  const chosen = form.elements.disease?.dataset.id;
  if (chosen && data.has("disease")) data.set("disease", chosen);
  for (const box of form.querySelectorAll("[data-layer]:not(:checked)")) {
    data.append("without", box.dataset.layer);
  }
  return data;
}

form.querySelectorAll(".combobox").forEach((root) => suggest(root, choosers[root.dataset.kind]));
form.querySelectorAll("[type=file]").forEach((input) => {
  input.nextElementSibling.onclick = () => {
    input.value = "";
    input.focus();
    refresh();
  };
});
// A one-line box would run the lines of a pasted list together.
form.addEventListener("paste", (event) => {
  const [box, lines] = [event.target, event.clipboardData.getData("text").trim().split(/\r?\n/)];
  if (box.type !== "text" || lines.length < 2) return;
  event.preventDefault();
  box.setRangeText(lines.join("; "), box.selectionStart, box.selectionEnd, "end");
  box.dispatchEvent(new Event("input"));
});
form.addEventListener("change", refresh);
refresh();
