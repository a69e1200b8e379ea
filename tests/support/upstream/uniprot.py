import re
from urllib.parse import quote

from .replies import Reply, as_json

ACCESSION = re.compile(r"([OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d([A-Z][A-Z\d]{2}\d){1,2})(-\d+)?")
BAD_ACCESSION = "The 'accession' value has invalid format. It should be a valid UniProtKB accession"
COLUMNS = {
    "accession": ("Entry", lambda p: p.key),
    "id": ("Entry Name", lambda p: p.entry_name),
    "reviewed": ("Reviewed", lambda p: "unreviewed" if p.reviewed is False else "reviewed"),
    "protein_name": ("Protein names", lambda p: p.name),
    "gene_primary": ("Gene Names (primary)", lambda p: p.gene),
    "organism_name": ("Organism", lambda p: p.species.replace("Homo sapiens", "Homo sapiens (Human)")),
    "organism_id": ("Organism (ID)", lambda p: p.taxon_id),
    "protein_families": (
        "Protein families",
        lambda p: "; ".join(filter(None, [", ".join(p.labels), p.other_families])),
    ),
    "keywordid": ("Keyword ID", lambda p: "KW-0297; KW-0472" if p.is_gpcr else "KW-1185"),
    "xref_pfam": ("Pfam", lambda p: p.pfam and p.pfam + ";"),
    "fragment": ("Fragment", lambda p: "fragment" if p.fragment else ""),
    "length": ("Length", lambda p: str(len(p.sequence))),
    "sequence": ("Sequence", lambda p: p.sequence),
}


def refusal(message, status=400):
    return as_json({"url": "/uniprotkb", "messages": [message]}, status)


def table(proteins, fields):
    titles, cells = zip(*(COLUMNS[field] for field in fields), strict=True)
    lines = [titles, *([cell(protein) for cell in cells] for protein in proteins)]
    body = "".join("\t".join(line) + "\n" for line in lines)
    return Reply(200, {"Content-Type": "text/plain;format=tsv"}, body.encode())


class UniprotSite:
    """`lookups` holds what the service knows of accessions besides the release's own."""

    def __init__(self, release, lookups):
        self.proteins, self.lookups = release.proteins[::-1], lookups
        self.by_accession = {protein.key: protein for protein in release.proteins}
        named = re.fullmatch(r"\d{4}_\d\d", release.label)
        self.headers = {
            "X-UniProt-Release": release.label if named else f"{release.date:%Y_%m}",
            "X-UniProt-Release-Date": f"{release.date:%d-%B-%Y}",
        }

    def answer(self, path, parameters, host, others):
        """`others` are further active proteins by accession, as UniProt holds more than one query finds."""
        endpoint = path.removeprefix("/uniprotkb/")
        fields = parameters.get("fields", "accession").split(",")

        def active(accessions):
            found = (self.by_accession.get(a) or others.get(a) for a in accessions if a not in self.lookups)
            return [protein for protein in found if protein]

        if unknown := set(fields) - COLUMNS.keys():
            reply = refusal(f"Invalid fields parameter value '{unknown.pop()}'")
        elif endpoint == "search":
            reply = self._search(parameters, fields, host, active)
        elif endpoint == "accessions":
            asked = parameters.get("accessions", "").split(",")
            valid = len(asked) <= 1000 and all(map(ACCESSION.fullmatch, asked))
            reply = table(active(asked), fields) if valid else refusal(BAD_ACCESSION)
        else:
            reply = self._single(endpoint, active)
        return reply._replace(headers=reply.headers | self.headers)

    def _search(self, parameters, fields, host, active):
        query, size = parameters.get("query"), int(parameters.get("size", 25))
        if not query or size > 500:
            return refusal("'size' must be at most 500" if query else "'query' is a required parameter")
        asked = re.findall(r"accession:([^\s)]+)", query)
        if not all(map(ACCESSION.fullmatch, asked)):
            return refusal(BAD_ACCESSION)
        if len(asked) > 100:
            return refusal("Too many OR conditions in the query")
        if parameters.get("format") != "tsv":
            return as_json({"results": [entry for a in asked if (entry := self._entry(a, active))][:size]})
        hits = active(asked) if asked else self.proteins
        start = int(parameters.get("cursor", "").partition("_")[2] or 0)
        reply = table(hits[start : start + size], fields)
        reply.headers["X-Total-Results"] = str(len(hits))
        if start + size < len(hits):  # the real server, too, says https and leaves the commas raw
            reply.headers["Link"] = (
                f"<https://{host}/uniprotkb/search?format=tsv&fields={','.join(fields)}"
                f'&query={quote(query)}&cursor=row_{start + size}&size={size}>; rel="next"'
            )
        return reply

    def _single(self, accession, active):
        if not ACCESSION.fullmatch(accession):
            return refusal(BAD_ACCESSION)
        if (lookup := self.lookups.get(accession)) and lookup.state == "merged":
            return Reply(303, {"Location": f"/uniprotkb/{lookup.successors[0]}?from={accession}"}, b"")
        entry = self._entry(accession, active)
        return as_json(entry) if entry else refusal("Resource not found", 404)

    def _entry(self, accession, active):
        if active([accession]):
            return {"entryType": "UniProtKB reviewed (Swiss-Prot)", "primaryAccession": accession}
        lookup = self.lookups.get(accession)
        if not lookup or lookup.state == "unknown":
            return None
        reason = {
            "inactiveReasonType": lookup.state.upper(),
            "mergeDemergeTo": lookup.successors,
            "deletedReason": lookup.reason,
        }
        given = {key: value for key, value in reason.items() if value}
        return {"entryType": "Inactive", "primaryAccession": accession, "inactiveReason": given}
