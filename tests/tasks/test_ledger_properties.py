"""Random releases, backfills, decisions and reanalyses, against a model that knows who is who."""

import datetime
import random
from dataclasses import replace

import pytest

from gpcrwatch.records.findings import Finding, FindingKind
from gpcrwatch.records.report import StepState
from tests.support.curation import Curation
from tests.support.diffs import DAY, protein, release, sequence

LEAVES = "abcd"


class Game:
    """An entry name stands for a protein, whatever its accession, and a letter for a leaf."""

    def __init__(self, database, seed):
        self.curation, self.random = Curation(database), random.Random(seed)
        self.names = {leaf: leaf for leaf in LEAVES}
        self.proteins = {f"n{n}_x": (f"P{n}", self.random.choice(LEAVES), sequence(n)) for n in range(8)}
        self.decisions = {}  # by protein, leaf and sequence: the action, the right leaf and the note
        self.told, self.fresh, self.count, self.rows, self.day = set(), set(), 0, 0, DAY
        self.mistakes = []

    def release(self, day, proteins):
        self.count += 1
        # Enough members stay in each leaf for the diff to know it under a new name.
        steady = [protein(f"S{leaf}{n}", f"A/{self.names[leaf]}") for leaf in LEAVES for n in range(9)]
        moving = [
            protein(k, f"A/{self.names[leaf]}", entry_name=n, sequence=s)
            for n, (k, leaf, s) in proteins.items()
        ]
        made = release(*steady, *moving, protein("C", "A/z", name=str(self.count)))
        return replace(made, source="gpcrdb", label=f"r{self.count}", date=day)

    def next_release(self):
        name = self.random.choice(list(self.proteins))
        key, leaf, residues = self.proteins[name]
        self.proteins[name] = self.random.choice(
            [(f"{key}{self.count}", leaf, residues)] * 2
            + [(key, self.random.choice(LEAVES), residues), (key, leaf, residues + "K")]
        )
        self.names[self.random.choice(LEAVES)] += "+"
        self.day += datetime.timedelta(days=100)
        self.curation.store(self.release(self.day, self.proteins))
        self.fresh = set()
        self.analyse()

    def backfill(self):
        some = dict(self.random.sample(list(self.proteins.items()), 3))
        self.mistakes.append(
            self.release(self.day - datetime.timedelta(days=self.random.randrange(1, 300)), some)
        )
        self.curation.store(self.mistakes[-1])

    def forget(self):
        if self.mistakes:
            self.curation.forget(self.mistakes.pop())

    def analyse(self):
        if self.random.random() < 0.2:
            self.curation.analyse(state=StepState.SKIPPED)
            return
        names, findings = self.random.sample(list(self.proteins), self.random.randrange(7)), []
        while names:
            group, names = names[: (size := self.random.randint(1, 3))], names[size:]
            leaves = {self.proteins[name][1] for name in group}
            proposed = self.path(self.random.choice(sorted(set(LEAVES) - leaves)))
            keys = tuple(self.proteins[name][0] for name in group)
            findings.append(
                Finding(FindingKind.MISLABEL, keys, self.path(self.proteins[group[0]][1]), proposed, 0.5, "")
            )
        self.curation.analyse(*findings)

    def decide(self):
        if not (current := self.curation.current):
            return
        finding, action = (
            self.random.choice(current),
            self.random.choice(["confirm", "confirm", "dismiss", "reopen"]),
        )
        names = [each.entry_name for each in finding.proteins]
        whole = self.random.random() < 0.5
        names = names if whole else [self.random.choice(names)]
        free = sorted(set(LEAVES) - {self.proteins[name][1] for name in names})
        proposed = finding.finding.proposed[-1][0]
        chosen = (
            self.random.choice([*free, *[""] * 3 * (proposed in free)] or [None])
            if action == "confirm"
            else ""
        )
        if chosen is None:
            return
        note = f"note {self.rows}"
        self.rows += len(names)
        self.curation.decide(finding.key if whole else names[0], action, chosen and self.names[chosen], note)
        for name in names:
            earlier, right, _ = self.decisions.get(self.judged(name), ("", "", ""))
            right = (chosen or (right if earlier == "confirm" else proposed)) if action == "confirm" else ""
            self.decisions[self.judged(name)] = action, right, note

    def judged(self, name):
        return name, *self.proteins[name][1:]

    def path(self, leaf):
        return "A", self.names[leaf]

    def check(self):
        current = self.curation.current
        shown = {
            p.entry_name: d and (d.action, d.right_path, d.note) for each in current for p, d in each.members
        }
        assert sum(len(each.members) for each in current) == len(shown)
        for name in self.proteins:
            action, right, note = self.decisions.get(self.judged(name), ("", "", ""))
            if action == "confirm" or name in shown:
                assert shown[name] == ((action, self.path(right) if right else (), note) if action else None)
        assert self.curation.sql("SELECT count(*) FROM decisions") == [(self.rows,)]
        for each in current:
            claims = {self.judged(p.entry_name)[:2] for p in each.proteins}
            if claims.isdisjoint(self.told):
                assert each.status == "new"
                self.fresh |= claims
            elif each.status == "new":  # only a lapsed dismissal makes news of what was told before
                assert claims & self.fresh or any(case[:2] in claims for case in self.decisions)
                self.fresh |= claims
        self.told |= {self.judged(name)[:2] for name in shown}


@pytest.mark.parametrize("seed", range(8))
def test_no_decision_is_ever_lost_or_changed_in_meaning(database, seed):
    game = Game(database, seed)
    moves = [game.next_release, game.decide] * 3 + [game.backfill, game.backfill, game.analyse, game.forget]
    for move in [game.next_release, *game.random.choices(moves, k=40)]:
        move()
        game.check()
    assert game.rows > 3
