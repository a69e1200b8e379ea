from gpcrwatch.analysis.audit import audit


def test_a_cluster_that_is_equally_far_from_two_subtypes_is_one_finding(database):
    # Two subtypes grow from one ancestor, and a third lineage is given their labels at random.
    database.derive("ancestor", "drd1_human", 0.6)
    for subtype in ("one", "two"):
        database.derive(subtype, "ancestor", 0.2, labels=("Family", subtype), species="Homo sapiens")
        for number in range(4):
            database.derive(f"{subtype}{number}", subtype, 0.15)
    database.derive("worm", "ancestor", 0.6, labels=("Family", "one"))
    for number in range(5):
        database.derive(f"worm{number}", "worm", 0.05, labels=("Family", ("two", "one")[number % 2]))
    del database["ancestor"]
    (finding,) = database.audit()
    assert (finding.kind, finding.proposed) == ("no_subtype_fits", ("Family",))
    assert len(finding.members) >= 3
    assert all(key.startswith("worm") for key in finding.members)
    assert len(finding.member_summaries) == len(finding.members)
    assert all(
        "% identical to one" in own and "% identical to two" in own for own in finding.member_summaries
    )


def test_a_subtype_is_dropped_when_all_real_relatives_have_none(database):
    for key, protein in database.items():
        database.change(key, labels=("Family", "CRF") if key.startswith("crfr") else protein.labels[:1])
        if key.startswith("pth"):
            database.change(key, labels=("Family",))
    database.change("pth1r_rat", labels=("Family", "CRF"))
    assert [(one.kind, one.members, one.proposed) for one in database.audit()] == [
        ("no_subtype_fits", ("pth1r_rat",), ("Family",))
    ]


def test_shuffled_sequences_resemble_nothing_even_with_their_near_copies(database):
    shuffled = "".join(database.rng.permutation(list(database["adrb2_rat"].sequence)))
    database.derive("junk", "adrb2_rat", 0, sequence=shuffled)
    for number in range(3):
        database.derive(f"junk{number}", "junk", 0.02)
    assert sorted((one.kind, *one.members) for one in database.audit()) == [
        ("outlier", key) for key in ("junk", "junk0", "junk1", "junk2")
    ]


def test_an_outlier_is_found_where_there_is_only_one_label(sample):
    findings = audit([one._replace(labels=("GPCR",)) for one in sample if "Rhodopsin" in one.labels[0]])
    assert [one.members for one in findings if one.kind == "outlier"] == [("gpr1_caeel",)]


def test_a_fragment_is_no_mislabel(database):
    database.change("adrb2_rat", sequence=database["adrb2_rat"].sequence[100:220])
    (finding,) = database.audit()
    assert (finding.kind, finding.members) == ("fragment", ("adrb2_rat",))
    assert "120 residues" in finding.summary
    database.change("adrb2_rat", reviewed=True, fragment=False)
    assert database.audit() == []


def test_identical_sequences_conflict_unless_one_label_only_stops_short(database):
    database.derive("twin", "adrb2_rat", 0, labels=database.label("adrb2")[:2])
    assert database.audit() == []
    database.change("twin", labels=database.label("adrb3"))
    mislabel, conflict = database.audit()
    assert (mislabel.kind, mislabel.members) == ("mislabel", ("twin",))
    assert (conflict.kind, conflict.members) == ("conflicting_copies", ("twin", "adrb2_rat"))
    assert conflict.proposed == database.label("adrb2")
    assert [own.split(".")[0][-5:] for own in conflict.member_summaries] == ["ADRB3", "ADRB2"]


def test_labels_that_similarity_cannot_separate_are_one_finding(database):
    database.derive("ancestor", "drd1_human", 0.6)
    labels = [("Opsins", "long"), ("Opsins", "medium")]
    for label in labels:
        database.derive(label[1], "ancestor", 0.02, labels=label, species="Homo sapiens")
    for number in range(12):  # each species has both genes, and they are most like each other
        database.derive(f"long{number}", "ancestor", 0.12, labels=labels[0])
        database.derive(f"medium{number}", f"long{number}", 0.02, labels=labels[1])
    del database["ancestor"]
    (finding,) = database.audit()
    assert (finding.kind, finding.members) == ("inseparable_labels", ())
    assert sorted([finding.label, finding.proposed]) == labels


def test_rare_labels_are_listed_and_not_flagged(database):
    family = database.label("adrb2")[:3]
    database.change("adrb1_rat", labels=(*family, "Single"))
    for key in ("adrb2_rat", "adrb2_mouse"):
        database.change(key, labels=(*family, "Pair"))
    database.derive("empty", "adrb2_rat", 0, sequence="", labels=(*family, "Unsequenced"))
    (finding,) = database.audit()
    assert (finding.kind, finding.label, finding.members) == ("not_judged", family, ())
    assert finding.summary == "No sequence to judge: Unsequenced. Too few sequences to judge: Pair; Single."


def test_a_rare_label_is_still_audited_at_the_levels_above_it(database):
    database.change("adrb2_rat", labels=(*database.label("pth1r")[:3], "Single"))
    assert database.mislabels() == {"adrb2_rat": database.label("adrb2")}


def test_of_two_members_the_one_that_belongs_elsewhere_is_flagged(database):
    database.derive("orphan", "drd1_human", 0.5, labels=("Orphan",))
    database.change("adrb2_rat", labels=("Orphan",))
    assert database.mislabels() == {"adrb2_rat": database.label("adrb2")}


def test_a_label_of_unrelated_proteins_is_not_judged(database):
    for number in range(8):
        database.derive(f"any{number}", "drd1_human", 1, labels=("Miscellaneous",))
    (finding,) = database.audit()
    assert (finding.kind, finding.label) == ("not_judged", ("Miscellaneous",))
