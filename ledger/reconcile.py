"""The status and the outcome of every finding, from one step's past and what it raises now."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

from ..common.digests import digest
from ..records.changes import ChangeKind
from ..records.evidence import Evidence
from ..records.findings import Finding
from ..records.kinds import KINDS, FindingKind, claimed
from ..records.labels import LabelPath, shared_depth
from ..records.ledger import Action, Decision, Outcome, Status, TrackedFinding
from ..records.proteins import NO_PROTEIN, Protein
from .timeline import Timeline


class Claim(NamedTuple):
    """What a finding says of one protein, or of labels alone. Told once, it is never new again."""

    kind: FindingKind
    protein: str
    labels: tuple[LabelPath, ...]  # only where the finding is about them


@dataclass(frozen=True)
class Present:
    """The releases that the step has now analysed."""

    source: str
    releases: tuple[int, ...]
    arrival: int | None  # the one that a finding never told before dates from; None for a baseline
    timeline: Timeline
    protein: Callable[[FindingKind, str], Protein | None]  # by key, if the release holds it


class Reconciled(NamedTuple):
    findings: list[TrackedFinding]
    outcomes: dict[int, Outcome]  # by id, of the earlier findings that had none yet


def reconcile(
    earlier: Sequence[TrackedFinding],
    raised: Sequence[TrackedFinding] | None,
    decisions: Sequence[Decision],
    present: Present,
) -> Reconciled:
    """`earlier` and `decisions` come oldest first. `raised` is None when the step did not look.

    A confirmation stands until upstream acts, whether or not it is raised again. So does a dismissal
    that the audit has learnt from, and every finding that nobody looked at.
    """
    ledger = _Ledger(earlier, decisions, present)
    pending = [each for each in earlier if each.outcome is None]
    findings: dict[str, TrackedFinding] = {}
    for each in raised or ():
        forebear = ledger.forebear(each)
        key = next(key for key in _keys(each, forebear, present.source) if key and key not in findings)
        findings[key] = replace(each, key=key, carried=False)
    claims = {claim for each in findings.values() for claim in _claims(each)}
    for each in (*(ledger.unanswered(pending) if raised is None else ()), *ledger.decided()):
        if (claim := _claims(each)[0]) not in claims:
            claims.add(claim)
            findings[each.key] = _joined(findings[each.key], each) if each.key in findings else each
    return Reconciled(
        [ledger.settled(each) for each in findings.values()],
        {
            each.id: Outcome.STILL_OPEN if claims.intersection(ledger.claims_now(each)) else ledger.fate(each)
            for each in pending
        },
    )


def trusted_labels(decisions: Sequence[Decision], present: Present) -> dict[str, LabelPath]:
    """By key, the label that a curator last gave a protein, unless upstream has since given it a third."""
    trusted = {}
    for each in (each for each in decisions if each.protein and KINDS[each.kind].about_label):
        protein = present.protein(each.kind, present.timeline.key(each.protein, each.release_id))
        judged, chosen = (
            present.timeline.path(path, each.release_id) for path in (each.label, _vouched(each))
        )
        if protein and each.sequence == digest(protein.sequence).hex() and protein.labels in (judged, chosen):
            trusted[protein.key] = chosen
    return {key: path for key, path in trusted.items() if path}


def _vouched(decision: Decision) -> LabelPath:
    """Withdrawing a flag says nothing for the label."""
    if decision.action == Action.DISMISS and decision.protein and decision.kind != FindingKind.FLAGGED:
        return decision.label if KINDS[decision.kind].about_label else ()
    return decision.right_path if decision.action == Action.CONFIRM else ()


def status_of(finding: TrackedFinding, releases: Sequence[int | None]) -> Status:
    """A group is decided once every member is, so a newcomer opens it again."""
    actions = {decision.action if decision else None for _, decision in finding.members}
    if actions <= {Action.CONFIRM, Action.DISMISS}:
        return Status.CONFIRMED if Action.CONFIRM in actions else Status.DISMISSED
    if finding.since_id is None:
        return Status.BASELINE if actions == {None} else Status.OPEN
    return Status.NEW if finding.since_id in releases and Action.REOPEN not in actions else Status.OPEN


class _Ledger:
    """The past under today's names."""

    def __init__(
        self, earlier: Sequence[TrackedFinding], decisions: Sequence[Decision], present: Present
    ) -> None:
        self._present, self._timeline = present, present.timeline
        self._told = {claim: (each, at) for each in earlier for at, claim in enumerate(self.claims_now(each))}
        self._decisions: dict[Claim, list[Decision]] = defaultdict(list)
        for each in decisions:
            label, proposed, right_path = (
                self._timeline.path(path, each.release_id)
                for path in (each.label, each.proposed, each.right_path)
            )
            key = self._timeline.key(each.protein, each.release_id)
            self._decisions[_claim(each.kind, key, label, proposed)].append(
                each._replace(label=label, proposed=proposed, right_path=right_path)
            )

    def claims_now(self, finding: TrackedFinding) -> list[Claim]:
        timeline, since = self._timeline, finding.release_id
        return [
            Claim(
                kind, timeline.key(key, since), tuple(sorted(timeline.path(path, since) for path in labels))
            )
            for kind, key, labels in _claims(finding)
        ]

    def forebear(self, finding: TrackedFinding) -> TrackedFinding | None:
        return next((self._told[claim][0] for claim in _claims(finding) if claim in self._told), None)

    def settled(self, finding: TrackedFinding) -> TrackedFinding:
        """Give a finding its decisions, its date and its status."""
        members = zip(_claims(finding), finding.proteins or (NO_PROTEIN,), strict=True)
        decisions = tuple(self._in_force(claim, protein) for claim, protein in members)
        forebear = self.forebear(finding)
        lapsed = forebear and forebear.status == Status.DISMISSED and None in decisions
        past = None if lapsed else forebear or (finding if finding.id else None)
        finding = replace(
            finding, decisions=decisions, since_id=past.since_id if past else self._present.arrival
        )
        return replace(finding, status=status_of(finding, self._present.releases))

    def decided(self) -> Iterator[TrackedFinding]:
        """One finding for each confirmation that upstream has yet to act on, and each label vouched for."""
        for claim in self._decisions:
            protein = self._protein(claim)
            decision = protein and self._in_force(claim, protein)
            if not (protein and decision and (decision.action == Action.CONFIRM or _vouched(decision))):
                continue
            if not self._is_fixed(claim.kind, decision.protein, decision, decision.label, decision.proposed):
                yield self._restated(claim, protein, decision)

    def unanswered(self, findings: Sequence[TrackedFinding]) -> Iterator[TrackedFinding]:
        for each in findings:
            for (before, _), claim in zip(each.members, self.claims_now(each), strict=True):
                protein = self._protein(claim)
                if protein and self._fate(each, before, None) == Outcome.GONE:
                    yield self._restated(claim, protein, None)

    def fate(self, finding: TrackedFinding) -> Outcome:
        fates = {self._fate(finding, *member) for member in finding.members}
        return next(outcome for outcome in Outcome if outcome in fates)

    def _fate(self, finding: TrackedFinding, protein: Protein, decision: Decision | None) -> Outcome:
        timeline, since = self._timeline, finding.release_id
        kind, label, proposed = finding.finding.kind, finding.finding.label, finding.finding.proposed
        changes = timeline.changes(protein.key, since) if protein.key else set()
        now = self._present.protein(kind, timeline.key(protein.key, since))
        if now and KINDS[kind].about_label and ChangeKind.RELABELLED in changes:
            # The curator's label counts whole, and a model's as far as the level that it disputed.
            chosen = decision.right_path if decision else ()
            right = timeline.path(chosen or proposed, since)
            depth = max(shared_depth(timeline.path(protein.labels, since), right) + 1, len(chosen))
            return (
                Outcome.FIXED_AS_PROPOSED if right and now.labels[:depth] == right[:depth] else Outcome.FIXED
            )
        if ChangeKind.SEQUENCE_CHANGED in changes or self._is_fixed(
            kind, protein.key, finding, label, proposed
        ):
            return Outcome.FIXED
        return Outcome.REMOVED if ChangeKind.REMOVED in changes else Outcome.GONE

    def _is_fixed(
        self, kind: FindingKind, key: str, then: Decision | TrackedFinding, *labels: LabelPath
    ) -> bool:
        """Whether upstream has acted in a way that the protein's own label and sequence do not show."""
        timeline, fix = self._timeline, KINDS[kind].fix
        if not key:
            return any(timeline.was_removed(label, then.release_id) for label in labels)
        if fix not in (ChangeKind.RELABELLED, ChangeKind.SEQUENCE_CHANGED) and fix in timeline.changes(
            key, then.release_id
        ):
            return True
        return not timeline.changes(key, then.other_release_id).isdisjoint(KINDS[kind].fixes_elsewhere)

    def _protein(self, claim: Claim) -> Protein | None:
        """The protein of which the claim could still be made."""
        protein = self._present.protein(claim.kind, claim.protein) if claim.protein else NO_PROTEIN
        relabelled = protein and claim.protein and claim.labels and claim.labels != (protein.labels,)
        return None if relabelled else protein

    def _in_force(self, claim: Claim, protein: Protein) -> Decision | None:
        """A decision lapses with the sequence that was judged, and a dismissal with the label too."""
        for decision in reversed(self._decisions.get(claim, ())):
            same_label = not protein.key or decision.label == protein.labels
            same_sequence = not protein.sequence or decision.sequence == digest(protein.sequence).hex()
            if same_sequence:
                return decision if same_label or decision.action == Action.CONFIRM else None
        return None

    def _restated(self, claim: Claim, protein: Protein, decision: Decision | None) -> TrackedFinding:
        """One member's finding as it was last told, or else as its decision recalls it."""
        proteins, keys = ((protein,), (protein.key,)) if protein.key else ((), ())
        if claim not in self._told and decision:
            finding = Finding(decision.kind, keys, decision.label, decision.proposed, 1.0, decision.summary)
            return TrackedFinding(finding, proteins, (), decision.finding, carried=True)
        told, at = self._told[claim]
        old, since = told.finding, told.release_id
        finding = replace(
            old,
            members=keys,
            label=protein.labels if protein.key else self._timeline.path(old.label, since),
            proposed=self._timeline.path(old.proposed, since),
            summary=old.summary_of(at) if at else old.summary,
            evidence=Evidence() if at else old.evidence,
            member_summaries=(old.summary_of(at),),
        )
        return TrackedFinding(finding, proteins, (), told.key, carried=True)


def _claim(kind: FindingKind, key: str, label: LabelPath, proposed: LabelPath) -> Claim:
    if not key:
        return Claim(kind, "", tuple(sorted({label, proposed})))
    return Claim(claimed(kind), key, (label,) if KINDS[kind].about_label else ())


def _claims(finding: TrackedFinding) -> list[Claim]:
    kind, label, proposed = finding.finding.kind, finding.finding.label, finding.finding.proposed
    return [_claim(kind, p.key, p.labels, ()) for p in finding.proteins] or [
        _claim(kind, "", label, proposed)
    ]


def _keys(finding: TrackedFinding, forebear: TrackedFinding | None, source: str) -> Iterator[str]:
    """Best first. When a group splits, only its worst part keeps the key."""
    yield from (finding.key, forebear.key if forebear else "")
    for attempt in count():
        # The letter keeps a spreadsheet from reading a key such as 12e34 as a number.
        yield "f-" + digest(json.dumps([source, _claims(finding), attempt])).hex()[:10]


def _joined(group: TrackedFinding, member: TrackedFinding) -> TrackedFinding:
    one, other = group.finding, member.finding
    summaries = (*(one.member_summaries or map(one.summary_of, range(len(one.members)))), other.summary_of(0))
    finding = replace(one, members=one.members + other.members, member_summaries=summaries)
    return replace(group, finding=finding, proteins=group.proteins + member.proteins)
