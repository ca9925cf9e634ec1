// Helpers, and the buttons that work alike in every document.
"use strict";

/** A new element. Children that are strings become text, never markup. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

/** The file's name starts with that of the result on show. */
function saveFile(ending, content) {
  const name = [document.querySelector("[data-stem]")?.dataset.stem, ending].filter(Boolean).join("_");
  const href = content instanceof Blob ? URL.createObjectURL(content) : content;
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

async function savePlot(figure, format) {
  const drawn = figure.querySelector("svg");
  const markup = drawn && encodeURIComponent(new XMLSerializer().serializeToString(drawn));
  const image = figure.querySelector("img") ?? element("img", { src: `data:image/svg+xml,${markup}` });
  await image.decode();
  const name = `${figure.dataset.name}.${format}`;
  if (format === "svg") return saveFile(name, image.src);
  const [width, height] = [3 * image.naturalWidth, 3 * image.naturalHeight];
  const canvas = element("canvas", { width, height });
  canvas.getContext("2d").drawImage(image, 0, 0, width, height);
  canvas.toBlob((blob) => saveFile(name, blob));
}

async function copyText(button) {
  const source = document.getElementById(button.dataset.copy);
  getSelection().selectAllChildren(source); // Left selected, should the browser refuse to copy.
  await navigator.clipboard.writeText(source.textContent);
  button.textContent = "Copied";
}

document.addEventListener("click", ({ target }) => {
  if (target.dataset.save) savePlot(target.closest("figure"), target.dataset.save);
  if (target.dataset.copy) copyText(target);
  if (target.matches("button.print")) print();
});

// A one-line box would run the lines of a pasted list together.
document.addEventListener("paste", (event) => {
  const [box, lines] = [event.target, event.clipboardData.getData("text").trim().split(/\r?\n/)];
  if (!["text", "search"].includes(box.type) || lines.length < 2) return;
  event.preventDefault();
  box.setRangeText(lines.join("; "), box.selectionStart, box.selectionEnd, "end");
  box.dispatchEvent(new Event("input", { bubbles: true }));
});

// Paper cannot be unfolded.
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details:not([open])");
  const unfold = (open) => folded.forEach((details) => (details.open = open));
  unfold(true);
  addEventListener("afterprint", () => unfold(false), { once: true });
});
