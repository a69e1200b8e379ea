// Sorting, filtering and copying, on every page. A page reads without any of it.
"use strict";

const FEWEST_TO_FILTER = 8;
const collator = new Intl.Collator("en", { numeric: true });
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const GREEK = { α: "alpha", β: "beta", γ: "gamma", δ: "delta", ε: "epsilon", κ: "kappa", μ: "mu" };
const folded = (text) => text.normalize("NFKC").toLowerCase().replace(/[α-ω]/g, (x) => GREEK[x] ?? x).replaceAll("-", "");
const wordsOf = (text) => folded(text).split(/\s+/).filter(Boolean);

// Strings among the children become text, never markup.
function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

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

function addFilter(container, rows) {
  const search = make("input", { type: "search", placeholder: "Filter", ariaLabel: "Filter", autocomplete: "off" });
  const count = make("output");
  search.addEventListener("input", () => {
    const words = wordsOf(search.value);
    for (const row of rows) {
      const text = folded([...row.cells].map((cell) => cell.textContent).join(" "));
      row.hidden = !words.every((word) => text.includes(word));
    }
    count.textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
  });
  container.prepend(make("div", { className: "filter" }, search, count));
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

function unfold(target) {
  for (let node = target; node; node = node.parentElement) {
    if (node.tagName === "DETAILS") node.open = true;
  }
}

// Nothing rewrites the index once the watch has stopped, so it has to notice by itself.
function showOverdue() {
  for (const notice of all("[data-overdue]").filter((each) => Date.parse(each.dataset.overdue) < Date.now())) {
    notice.hidden = false;
    Object.assign(notice.parentElement.querySelector(".badge"), { className: "badge unhealthy", textContent: "Stale" });
  }
}

for (const container of all(".table")) {
  const rows = all("tbody tr", container);
  if (rows.length > 1) makeSortable(container.querySelector("table"));
  // A filter on a table that is cut short would call the rest missing.
  if (rows.length >= FEWEST_TO_FILTER && container.matches(".whole:not(.card *)")) addFilter(container, rows);
}
all(".command").forEach(addCopyButton);
showOverdue();
setInterval(showOverdue, 60_000);

addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  if (link) unfold(document.getElementById(link.hash.slice(1)));
});
unfold(document.getElementById(location.hash.slice(1)));

let shut = [];
addEventListener("beforeprint", () => {
  shut = all("details:not([open])");
  shut.forEach((details) => (details.open = true));
});
addEventListener("afterprint", () => shut.forEach((details) => (details.open = false)));
