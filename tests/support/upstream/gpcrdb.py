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


def entry(node, entry_name, accession, species, sequence, reviewed=True, gene=""):
    return {
        "entry_name": entry_name,
        "name": node["name"],
        "accession": accession or None,
        "family": node["slug"],
        "species": species,
        "source": "TREMBL" if reviewed is False else "SWISSPROT",
        "residue_numbering_scheme": "GPCRdb(A)",
        "sequence": sequence,
        "genes": [gene] if gene else [],
    }


class GpcrdbSite:
    """Slugs are positions among siblings, so they shift when a family comes or goes."""

    def __init__(self, release):
        self.date = release.date
        nodes, children = {(): ROOT}, Counter()
        self.tree = [{**ROOT, "parent": None}, *NOT_RECEPTORS]
        for path, raw_name, _ in sorted(release.families):
            parent = nodes[path[:-1]]
            children[path[:-1]] += 1
            slug = f"{parent['slug']}_{children[path[:-1]]:03}".removeprefix("000_")
            nodes[path] = {"slug": slug, "name": raw_name}
            self.tree.append({**nodes[path], "parent": parent})
        self.entries = [
            entry(
                nodes[p.labels], p.entry_name or p.key, p.accession, p.species, p.sequence, p.reviewed, p.gene
            )
            for p in reversed(release.proteins)
        ]
        self.entries.append(entry(NOT_RECEPTORS[1], "gnas2_human", "P63092", "Homo sapiens", "MGCLGNSKTEDQ"))

    def answer(self, path):
        match path.split("/")[1:]:
            case ["pages", "releasenotes", ""]:
                latest = f"{MONTHS[self.date.month - 1]} {self.date.day}, {self.date.year}"
                note = '<div class="panel-body">\n<strong>{}</strong>\n<ul class="release-notes"></ul></div>'
                return as_html(note.format(latest) + note.format("Sept. 2, 2013"))
            case ["services", "proteinfamily", ""]:
                return as_json(self.tree)
            case ["services", "proteinfamily", "proteins", slug, ""]:
                return as_json([entry for entry in self.entries if entry["family"].startswith(slug)])
        return as_html("Page not found", 404)
