// An editable combobox with a list of suggestions, as the ARIA practices describe it.
"use strict";

/**
 * `choose(item)` takes a suggestion. If `keep(text)` is given, Enter never sends a form while the
 * box has text: it takes the best suggestion, or else keeps the text.
 */
function suggest(root, choose, keep) {
  const [input, list] = [root.querySelector("input"), root.querySelector("ul")];
  let [found, active, asked, coming] = [[], -1, 0, null];

  function option(item, at) {
    const genes = "genes" in item ? `, ${item.genes} gene${item.genes === 1 ? "" : "s"}` : "";
    const synonym = item.synonym ? `, also called “${item.synonym}”` : "";
    const properties = { id: `${list.id}-${at}`, role: "option", onclick: () => take(item) };
    return element("li", properties, item.name, element("small", {}, item.detail ?? item.id + genes + synonym));
  }

  function show(items) {
    asked += 1; // Answers that are still on their way are now out of date.
    [found, coming] = [items, null];
    list.replaceChildren(...items.map(option));
    list.hidden = !items.length;
    input.setAttribute("aria-expanded", items.length > 0);
    point(0);
  }

  function point(at) {
    active = at;
    [...list.children].forEach((line, place) => line.setAttribute("aria-selected", place === at));
    input.setAttribute("aria-activedescendant", list.children[at]?.id ?? "");
    list.children[at]?.scrollIntoView({ block: "nearest" });
  }

  function take(item) {
    show([]);
    choose(item);
  }

  async function look(text, turn) {
    await new Promise((resume) => setTimeout(resume, 80));
    if (turn !== asked) return;
    const address = `/suggestions/${root.dataset.kind}?${new URLSearchParams({ text })}`;
    const items = await fetch(address).then((answer) => answer.json()).catch(() => []);
    if (turn === asked) show(items);
  }

  input.addEventListener("input", () => {
    const text = input.value.trim();
    delete input.dataset.id;
    if (text.length < 2 || text.includes(";")) show([]);
    else coming = look(text, (asked += 1));
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: active + 1, ArrowUp: active - 1 }[event.key];
    // While an answer is coming, the list is still that of older text.
    const item = !coming && found[active];
    if (step !== undefined && found.length) point((step + found.length) % found.length);
    else if (event.key === "Tab") return !event.shiftKey && item && take(item);
    else if (event.key !== "Enter") return event.key === "Escape" && show([]);
    else if (item) take(item);
    else if (!keep || !input.value.trim()) return show([]);
    else {
      keep(input.value.trim()); // The server reads it as it would a typed name, and never guesses.
      show([]);
    }
    event.preventDefault();
  });
  input.addEventListener("blur", () => show([]));
  list.addEventListener("mousedown", (event) => event.preventDefault()); // Keeps the focus.
}
