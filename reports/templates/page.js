// Sorting, filtering and copying. The page reads without any of it.
"use strict";

const FEWEST_TO_FILTER = 8;
const collator = new Intl.Collator("en", { numeric: true });
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

function numberIn(cell) {
  const value = parseFloat(cell.textContent.replaceAll(",", "").replace("−", "-"));
  return Number.isNaN(value) ? -Number.MAX_VALUE : value;
}

function makeSortable(table) {
  const headings = all("thead th", table);
  const body = table.tBodies[0];
  headings.forEach((heading, column) => {
    const numeric = heading.classList.contains("n");
    const button = make("button", { type: "button", className: "sort" });
    button.append(...heading.childNodes);
    heading.append(button);
    button.addEventListener("click", () => {
      // Numbers start with the largest, and text with A.
      const sorted = heading.getAttribute("aria-sort");
      const descending = sorted ? sorted === "ascending" : numeric;
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
      const compare = (one, other) =>
        numeric ? numberIn(one) - numberIn(other) : collator.compare(one.textContent, other.textContent);
      const sign = descending ? -1 : 1;
      body.append(...[...body.rows].sort((a, b) => sign * compare(a.cells[column], b.cells[column])));
    });
  });
}

// A search box, and a menu for each of the `facets` in which the items differ.
function addFilter(container, items, facets = {}) {
  const search = make("input", { type: "search", placeholder: "Filter", ariaLabel: "Filter" });
  const count = make("output", { textContent: `${items.length} in this page` });
  const menus = Object.entries(facets).flatMap(([name, everything]) => {
    const values = [...new Set(items.map((item) => item.dataset[name]))];
    const menu = make("select", { name, ariaLabel: everything });
    menu.append(new Option(everything, ""), ...values.map((value) => new Option(value)));
    return values.length > 1 ? [menu] : [];
  });
  const form = make("form", { className: "filter" });
  const apply = () => {
    const words = search.value.toLowerCase().split(/\s+/);
    for (const item of items) {
      const text = item.textContent.toLowerCase();
      const chosen = menus.every((menu) => !menu.value || menu.value === item.dataset[menu.name]);
      item.hidden = !(chosen && words.every((word) => text.includes(word)));
    }
    const shown = items.filter((item) => !item.hidden).length;
    count.textContent = `${shown} of the ${items.length} in this page`;
  };
  form.addEventListener("input", apply);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.append(search, ...menus, count);
  container.prepend(form);
}

function addCopyButton(command) {
  const code = command.querySelector("code");
  const button = make("button", { type: "button", textContent: "Copy" });
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      // A page served over plain HTTP has no clipboard.
      getSelection().selectAllChildren(code);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
  command.append(button);
}

// A link to a card must show it even when a filter hides it.
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  const filter = target?.closest("[hidden]")?.parentElement.querySelector(".filter");
  filter?.reset();
  filter?.dispatchEvent(new Event("input"));
  for (let node = target; node; node = node.parentElement) {
    if (node.tagName === "DETAILS") node.open = true;
  }
}

for (const container of all(".table")) {
  const rows = all("tbody tr", container);
  if (rows.length > 1) makeSortable(container.querySelector("table"));
  if (rows.length >= FEWEST_TO_FILTER && !container.closest(".card")) addFilter(container, rows);
}
for (const container of all(".cards")) {
  const cards = all(".card", container);
  if (cards.length > 3) addFilter(container, cards, { kind: "Every kind", status: "Every status" });
}
all(".command").forEach(addCopyButton);

addEventListener("click", (event) => reveal(event.target.closest('a[href^="#"]')?.hash ?? ""));
reveal(location.hash);

let folded = [];
addEventListener("beforeprint", () => {
  folded = all("details:not([open])");
  folded.forEach((details) => (details.open = true));
});
addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)));
