// Decisions made in the page. The browser keeps each as a row for `review --sheet`, until a report shows it recorded.

const DECIDED = { confirm: "Confirmed", dismiss: "Dismissed", reopen: "Reopened" };
const unrecordedBar = document.getElementById("unrecorded");

class Decisions {
  constructor(index) {
    this.index = index;
    this.findings = new Map(index.findings.map((finding) => [finding.key, finding]));
    this.name = `gpcrwatch decisions: ${unrecordedBar.dataset.installation}`;
    this.kept = { by: "", rows: {} };
    this.change((kept) => {
      for (const row of Object.values(kept.rows).filter((each) => this.isRecorded(each))) delete kept.rows[row.finding];
    });
  }

  // It reads first, since other tabs and other releases' reports share the store.
  change(edit) {
    try {
      if (!this.volatile) this.kept = JSON.parse(localStorage.getItem(this.name)) ?? { by: "", rows: {} };
    } catch {
      this.volatile = true;
    }
    edit(this.kept);
    try {
      localStorage.setItem(this.name, JSON.stringify(this.kept));
    } catch {
      this.volatile = true;
    }
  }

  isRecorded(row) {
    const decision = this.findings.get(row.finding)?.decision;
    return (
      decision?.id >= Number(row.revision.slice(1)) &&
      decision.action === row.decision &&
      ["", decision.label].includes(row.right_label) &&
      ["", wordsOf(decision.note).join()].includes(wordsOf(row.note).join())
    );
  }

  // What she decided on another label or sequence does not hold for this one.
  of(key) {
    const [row, seen] = [this.kept.rows[key], this.findings.get(key)?.seen];
    return row && seen && row.label_path === seen.label_path && row.length === seen.length ? row : undefined;
  }

  get rows() {
    return Object.keys(this.kept.rows).flatMap((key) => this.of(key) ?? []);
  }

  set({ key, seen }, decision, label, note) {
    const row = { finding: key, decision, right_label: label, note, revision: `r${this.index.revision}`, ...seen };
    this.change((kept) => (decision ? (kept.rows[key] = row) : delete kept.rows[key]));
  }

  sheet() {
    const rows = this.rows.map((row) => ({ ...row, by: this.kept.by }));
    // As in common/spreadsheet.py, an apostrophe keeps a cell from being a formula.
    const cell = (value) => `"${String(value).replace(/^(?='*[=+\-@])/, "'").replaceAll('"', '""')}"`;
    return [Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => `${cells.map(cell).join("\t")}\n`).join("");
  }
}

// `review` takes a sheet whole or not at all, so the page accepts only what it will.
function chosenLabel(finding, typed, note, labels) {
  const end = ` > ${folded(typed)}`;
  const found = typed ? labels.filter((each) => ` > ${folded(each.path)}`.endsWith(end)).map((each) => each.path) : [];
  const label = found.find((path) => path === typed) ?? found.at(-1) ?? "";
  if (typed && !found.length) return { problem: "This release has no such label. Choose one from the list." };
  if (label !== typed && !found.every((path) => label.startsWith(path))) return { problem: "Several labels have this name. Choose one from the list." };
  if (label && finding.members.every((member) => member.families[0]?.path === label)) {
    return { problem: "That is the label that it has. If it is right, dismiss the finding." };
  }
  const lacking = !label && (finding.needs === "a label" || (finding.needs && !note));
  return lacking ? { problem: `No label is proposed, so give ${finding.needs}.` } : { label };
}

function addControls(card, decisions) {
  const finding = decisions.findings.get(card.dataset.finding);
  if (!finding?.key || card.querySelector(".controls") || finding.kind === "not_judged") return;
  const field = (name, text) => make("input", { name, ariaLabel: text, placeholder: text, autocomplete: "off" });
  const [label, note] = [field("label", "Another label"), field("note", "Note")];
  const problem = make("p", { className: "problem", role: "alert" });
  const decide = (action) => {
    const chosen = action === "confirm" ? chosenLabel(finding, label.value.trim(), note.value.trim(), decisions.index.labels) : {};
    problem.textContent = chosen.problem ?? "";
    if (chosen.problem) return void ((card.open = true), label.focus());
    decisions.set(finding, action, chosen.label ?? "", note.value.trim());
    showDecisions(decisions, finding.key);
  };
  const button = (value, text) => make("button", { type: "button", value, onclick: () => decide(value) }, text);
  label.setAttribute("list", "labels");
  label.hidden = !finding.aboutLabel;
  label.addEventListener("change", () => (label.value || decisions.of(finding.key)) && decide("confirm"));
  note.addEventListener("input", () => {
    const row = decisions.of(finding.key);
    if (row && (note.value.trim() || row.right_label || !finding.needs)) decisions.set(finding, row.decision, row.right_label, note.value.trim());
    else if (row) decide(row.decision === "confirm" ? "" : row.decision);
  });
  const buttons = [button("confirm", "Confirm"), button("dismiss", "Dismiss")];
  if (["confirmed", "dismissed"].includes(finding.status)) buttons.push(button("reopen", "Reopen"));
  const controls = make("div", { className: "controls" }, ...buttons, label, note, button("", "Undo"), problem);
  const place = card.querySelector(".decide");
  place.insertBefore(controls, place.querySelector(".commands"));
  card.querySelector(".what").append(make("b", { className: "unrecorded" }));
  showDecision(card, decisions.of(finding.key));
}

function showDecision(card, row) {
  const [mark, label, note] = [".unrecorded", "[name=label]", "[name=note]"].map((each) => card.querySelector(each));
  const chosen = row?.right_label ? ` as ${row.right_label.split(" > ").at(-1)}` : "";
  mark.textContent = row ? `${DECIDED[row.decision]}${chosen}, not recorded yet` : "";
  [label.value, note.value] = [row?.right_label ?? "", row?.note ?? ""];
  for (const button of all(".controls button", card)) {
    if (button.value) button.ariaPressed = button.value === row?.decision;
    else button.disabled = !row;
  }
}

function showDecisions(decisions, key) {
  for (const card of all(".card:has(.controls)").filter((each) => !key || each.dataset.finding === key)) {
    showDecision(card, decisions.of(card.dataset.finding));
  }
  const count = decisions.rows.length;
  const warning = decisions.volatile ? " This browser cannot keep them: download before you leave." : "";
  unrecordedBar.hidden = !count;
  unrecordedBar.querySelector("p").textContent = `${counted(count, "decision")} not recorded yet.${warning}`;
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const card = event.target.closest(".card");
  if (event.target.matches("input, select")) {
    if (event.key === "Escape" || (card && event.key === "Enter")) card ? card.firstElementChild.focus() : event.target.blur();
    return;
  }
  const move = (step) => {
    const cards = all(".card");
    const next = card ? cards[cards.indexOf(card) + step] : cards.find((each) => each.getBoundingClientRect().top > 0);
    if (!next) return;
    if (card) card.open = false;
    next.open = true;
    next.firstElementChild.focus();
    next.scrollIntoView();
  };
  const press = (value) => card?.querySelector(`.controls button[value="${value}"]`)?.click();
  const edit = (name) => card && ((card.open = true), card.querySelector(`[name=${name}]`)?.focus());
  const action = {
    j: () => move(1), k: () => move(-1), c: () => press("confirm"), d: () => press("dismiss"), u: () => press(""),
    l: () => edit("label"), n: () => edit("note"), "/": () => facetForm.elements.text.focus(),
  }[event.key];
  if (action) event.preventDefault(), action();
}

addEventListener("keydown", onKey);
indexRead.then((index) => {
  if (!unrecordedBar) return; // a later release holds the findings now
  const decisions = new Decisions(index);
  const by = Object.assign(unrecordedBar.querySelector("input"), { value: decisions.kept.by });
  const equip = () => all(".card").forEach((card) => addControls(card, decisions));
  const options = index.labels.map(({ names, path }) => make("option", { value: path, label: folded(names.at(-1)) }));
  document.body.append(make("datalist", { id: "labels" }, ...options));
  by.addEventListener("input", () => decisions.change((kept) => (kept.by = by.value.trim())));
  unrecordedBar.querySelector("button").addEventListener("click", () => {
    const href = URL.createObjectURL(new Blob([decisions.sheet()], { type: "text/tab-separated-values" }));
    make("a", { href, download: "gpcrwatch-decisions.tsv" }).click();
  });
  addEventListener("results", equip);
  addEventListener("storage", ({ key, newValue }) => {
    if (key === decisions.name && newValue) (decisions.kept = JSON.parse(newValue)), showDecisions(decisions);
  });
  equip();
  showDecisions(decisions);
});
