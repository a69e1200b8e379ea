from collections import Counter

from .replies import as_html, as_json

MONTHS = ["Jan.", "Feb.", "March", "April", "May", "June", "July", "Aug.", "Sept.", "Oct.", "Nov.", "Dec."]
ROOT = {"slug": "000", "name": "Parent family"}
G_PROTEINS = {"slug": "100", "name": "G-Protein"}
NOT_RECEPTORS = [
    {**G_PROTEINS, "parent": ROOT},
    {"slug": "100_001", "name": "Alpha", "parent": G_PROTEINS},
    {"slug": "200", "name": "Arrestins", "parent": None},
]


class GpcrdbSite:
    """Slugs are positions among siblings, so they shift when a family comes or goes."""

    def __init__(self, release):
        self.notes = [release.date]
        nodes, children = {(): ROOT}, Counter()
        self.tree = [{**ROOT, "parent": None}, *NOT_RECEPTORS]
        for path, raw_name, _ in sorted(release.families):
            parent = nodes[path[:-1]]
            children[path[:-1]] += 1
            slug = f"{parent['slug']}_{children[path[:-1]]:03}".removeprefix("000_")
            nodes[path] = {"slug": slug, "name": raw_name}
            self.tree.append({**nodes[path], "parent": parent})
        self.entries = [
            (
                nodes[p.labels]["slug"],
                {
                    "entry_name": p.entry_name or p.key,
                    "name": p.name or nodes[p.labels]["name"],
                    "accession": p.accession or None,
                    "receptor_class": nodes[p.labels[:1]]["name"],
                    "family": nodes[p.labels[:-1]]["name"],
                    "species": p.species,
                    "source": "TREMBL" if p.reviewed is False else "SWISSPROT",
                    "residue_numbering_scheme": "GPCRdb(A)",
                    "sequence": p.sequence,
                    "genes": [p.gene] if p.gene else [],
                },
            )
            for p in reversed(release.proteins)
        ]

    def answer(self, path, old_form):
        match path.split("/")[1:]:
            case ["pages", "releasenotes", ""]:
                days = [f"{MONTHS[day.month - 1]} {day.day}, {day.year}" for day in self.notes]
                note = '<div class="panel-body">\n<strong>{}</strong>\n<ul class="release-notes"></ul></div>'
                return as_html("".join(map(note.format, [*days, "Sept. 2, 2013"])))
            case ["services", "proteinfamily", ""]:
                return as_json(self.tree)
            case ["services", "proteinfamily", slug, ""]:
                node = next((node for node in self.tree if node["slug"] == slug), None)
                return as_json(node) if node else as_json({"detail": "Not found."}, 404)
            case ["services", "proteinfamily", "proteins", slug, ""]:
                under = [(leaf, entry) for leaf, entry in self.entries if leaf.startswith(slug)]
                return as_json([before_2026(leaf, entry) if old_form else entry for leaf, entry in under])
        return as_html("Page not found", 404)


def before_2026(leaf, entry):
    return {name: value for name, value in entry.items() if name != "receptor_class"} | {"family": leaf}
