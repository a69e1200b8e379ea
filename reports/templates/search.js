// Search over every change and finding. The facets live in the address, so that links and Back keep them.

const PAGE_SIZE = 15;
const MOVES = {
  moved_in: ["Relabelled into the family", (now, before) => now && !before],
  moved_out: ["Relabelled out of the family", (now, before) => !now && before],
  moved_within: ["Relabelled within the family", (now, before) => now && before],
};
const finder = document.getElementById("find");
const facetForm = finder.querySelector("form");

// The layout is that of reports/search.py.
async function readIndex() {
  const text = atob(finder.dataset.index);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const index = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  const families = index.paths.map((names, at) => ({
    names,
    path: names.join(" > "),
    text: folded(`${names.join(" ")} ${index.genes[at] ?? ""}`),
  }));
  const protein = ([entry, accession, linked, gene, species, paths]) => ({
    entry, accession, linked, gene, species: index.species[species], families: paths.map((at) => families[at]),
  });
  const [kinds = [], details, ...columns] = index.changes;
  return {
    ...index,
    labels: index.labels.map((at) => families[at]),
    changes: kinds.map((kind, at) => ({ kind, detail: details[at], members: [protein(columns.map((each) => each[at]))] })),
    findings: index.findings.map((finding) => ({ ...finding, members: finding.members.map(protein) })),
  };
}

// The members of a change or finding that have every facet. They are its own proteins, never its neighbours.
function matcher({ text, family, species, kind, status }) {
  const words = wordsOf(text);
  const under = (each) => !family || each.path === family || each.path.startsWith(`${family} > `);
  const isKind = (item) =>
    kind in MOVES
      ? item.kind === "relabelled" && MOVES[kind][1](...item.members[0].families.map(under))
      : ["", item.kind, item.status ? "finding" : "change", item.open && "suspect"].includes(kind);
  const says = (item, member) => {
    const own = [item.key, member.entry, member.accession, member.gene, member.species];
    // A protein is still found by the name or accession that it had.
    if (item.kind === "renamed" || item.kind === "reaccessioned") own.push(item.detail);
    member.text ??= folded(own.join(" "));
    return words.every((word) => member.text.includes(word) || member.families.some((each) => each.text.includes(word)));
  };
  return (item) =>
    isKind(item) && ["", item.status, item.open && "unresolved"].includes(status)
      ? item.members.filter(
          (member) =>
            (!species || member.species === species) &&
            (!family || member.families.some(under)) &&
            (!words.length || says(item, member)),
        )
      : [];
}

function fillMenus({ changes, findings, titles }) {
  const distinct = (items, values) => [...new Set(items.flatMap(values))].filter(Boolean);
  const offer = (name, options) => facetForm.elements[name].append(...options.map(([value, text]) => new Option(text, value)));
  const titled = (items, field) => distinct(items, (item) => item[field]).map((value) => [value, titles[value]]);
  const members = [...changes, ...findings].flatMap((item) => item.members);
  const branches = new Map();
  for (const { names } of distinct(members, (member) => member.families)) {
    names.forEach((name, depth) => branches.set(names.slice(0, depth + 1).join(" > "), "\u2003".repeat(depth) + name));
  }
  const inTree = (path) => path.replaceAll(" > ", "\t");
  offer("family", [...branches].sort(([one], [other]) => collator.compare(inTree(one), inTree(other))));
  offer("species", distinct(members, (member) => member.species).sort(collator.compare).map((name) => [name, name]));
  const moves = changes.some((change) => change.kind === "relabelled") ? Object.entries(MOVES) : [];
  offer("kind", [["change", "Any change"], ...titled(changes, "kind"), ...moves.map(([value, [text]]) => [value, text])]);
  offer("kind", [["finding", "Any finding"], ["suspect", "Any open suspect"], ...titled(findings, "kind")]);
  offer("status", [["unresolved", "New, open or confirmed"], ...titled(findings, "status")]);
}

function entryLink({ entry, accession, linked }) {
  return linked ? make("a", { href: `https://www.uniprot.org/uniprotkb/${accession}/entry` }, entry) : entry;
}

function changeRow({ kind, detail, members: [member] }, titles) {
  const family = member.families[0];
  return make(
    "tr", {},
    make("td", {}, entryLink(member), make("small", {}, make("i", {}, member.species))),
    make("td", { title: family.path }, family.names.at(-1) ?? ""),
    make("td", {}, titles[kind], make("small", {}, detail)),
  );
}

// Any finding can be decided here, whether or not the page drew its evidence.
function shortCard(finding, members, titles) {
  const { key, decision } = finding;
  const named = members.filter((member) => member.entry);
  const chosen = decision?.label ? make("small", {}, `→ ${decision.label.split(" > ").at(-1)}`) : "";
  const card = make(
    "details", { className: "card" },
    make(
      "summary", {},
      make("b", { className: "who" }, finding.name),
      make("span", { className: "what" }, titles[finding.kind], make("small", {}, members[0].families[0]?.names.at(-1) ?? ""), chosen),
      make("span", { className: "score" }, finding.score.toFixed(2)),
      make("span", { className: `badge ${finding.status}` }, titles[finding.status]),
    ),
    make(
      "div", { className: "inside" },
      make("p", { className: "lead" }, finding.summary, " ", document.getElementById(key) ? make("a", { href: `#${key}` }, "See the evidence") : ""),
      make("p", { className: "members" }, ...named.flatMap((member) => [make("span", {}, entryLink(member), " ", make("i", {}, member.species)), " "])),
      make("div", { className: "decide" }),
    ),
  );
  card.dataset.finding = key;
  return card;
}

function paged(items, container, draw) {
  const more = make("button", { type: "button" });
  const extend = () => {
    const drawn = container.children.length;
    container.append(...items.slice(drawn, drawn + Math.max(drawn, PAGE_SIZE)).map(draw));
    more.textContent = `Show more of the ${items.length.toLocaleString("en")}`;
    more.hidden = container.children.length === items.length;
    dispatchEvent(new Event("results"));
  };
  more.addEventListener("click", extend);
  extend();
  return more;
}

function showResults(index) {
  const facets = Object.fromEntries(new FormData(facetForm));
  const [results, count] = [finder.querySelector(".results"), finder.querySelector("output")];
  const matching = matcher(facets);
  const [changes, findings] = [index.changes, index.findings].map((items) => items.filter((item) => matching(item).length));
  const total = `${counted(changes.length, "change")} and ${counted(findings.length, "finding")}`;
  results.replaceChildren();
  if (!Object.values(facets).some((value) => value.trim())) return void (count.textContent = `Searches all ${total}.`);
  count.textContent = changes.length + findings.length ? `${total}.` : "No change or finding of this release matches.";
  if (findings.length) {
    const cards = results.appendChild(make("div"));
    results.append(paged(findings, cards, (finding) => shortCard(finding, matching(finding), index.titles)));
    cards.firstChild.open = findings.length === 1;
  }
  if (changes.length) {
    const head = make("thead", {}, make("tr", {}, ...["Entry", "Family", "Change"].map((text) => make("th", { scope: "col" }, text))));
    const body = make("tbody");
    results.append(make("div", { className: "panel" }, make("table", {}, head, body)));
    results.append(paged(changes, body, (change) => changeRow(change, index.titles)));
  }
}

function followAddress(index) {
  const [target, query] = location.hash.slice(1).split("?");
  const undrawn = !document.getElementById(target) && index.findings.some((finding) => finding.key === target);
  if (target !== "find" && !undrawn) return;
  const facets = new URLSearchParams(undrawn ? { text: target } : query);
  for (const field of all("[name]", facetForm)) {
    const value = facets.get(field.name) ?? "";
    // A facet that nothing here has must match nothing, and not everything.
    if (field.options && ![...field.options].some((option) => option.value === value)) {
      field.append(new Option(index.titles[value] ?? value, value));
    }
    field.value = value;
  }
  showResults(index);
  finder.scrollIntoView();
}

const indexRead = readIndex().then((index) => {
  fillMenus(index);
  all(".scripted").forEach((element) => (element.hidden = false));
  all("[data-find]").forEach((link) => (link.href = `#find?${link.dataset.find}`));
  const search = () => {
    const chosen = [...new FormData(facetForm)].filter(([, value]) => value);
    history.replaceState(null, "", `#find?${new URLSearchParams(chosen)}`);
    showResults(index);
  };
  facetForm.addEventListener("input", search);
  facetForm.addEventListener("reset", () => setTimeout(search));
  facetForm.addEventListener("submit", (event) => event.preventDefault());
  addEventListener("hashchange", () => followAddress(index));
  addEventListener("click", (event) => event.target.closest("[data-find]") && finder.scrollIntoView());
  showResults(index);
  document.getElementById(location.hash.slice(1))?.scrollIntoView(); // the search has moved it down
  followAddress(index);
  return index;
});
