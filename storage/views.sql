-- The views that users query, described in docs/reference/views.md. Unknown values are NULL.

CREATE VIEW releases AS
SELECT source, label, date, proteins,
       row_number() OVER (PARTITION BY source ORDER BY date, id) AS number,
       lead(id) OVER (PARTITION BY source ORDER BY date, id) IS NULL AS is_latest,
       stored_at, nullif(scope, '') AS scope, levels, id AS release_id, lower(hex(digest)) AS digest
FROM snapshot;

CREATE VIEW release_proteins AS
SELECT s.source, s.label AS release, s.date, r.key AS protein,
       r.accession, r.entry_name,
       nullif(r.name, '') AS name, nullif(r.gene, '') AS gene, nullif(r.species, '') AS species,
       nullif(r.taxon_id, '') AS taxon_id, r.reviewed, r.is_gpcr, r.fragment, nullif(r.pfam, '') AS pfam,
       nullif(l.text, '') AS path,
       json_extract(l.path, '$[0]') AS level1, json_extract(l.path, '$[1]') AS level2,
       json_extract(l.path, '$[2]') AS level3, json_extract(l.path, '$[3]') AS level4,
       nullif(r.other_families, '') AS other_families,
       nullif(length(q.residues), 0) AS length, nullif(q.residues, '') AS sequence, s.id AS release_id
FROM snapshot s
JOIN member m ON m.snapshot_id = s.id
JOIN record r ON r.id = m.record_id
JOIN label l ON l.id = r.label_id
JOIN sequence q ON q.id = r.sequence_id;

CREATE VIEW current_proteins AS
SELECT * FROM release_proteins WHERE release_id IN (SELECT release_id FROM releases WHERE is_latest);

CREATE VIEW release_families AS
SELECT s.source, s.label AS release, s.date, l.text AS path, json_array_length(l.path) AS depth,
       n.raw_name, nullif(n.slug, '') AS slug
FROM snapshot s
JOIN node n ON n.snapshot_id = s.id
JOIN label l ON l.id = n.label_id;

CREATE VIEW changes AS
SELECT s.source, p.label AS old_release, s.label AS release, s.date, d.kind, d.protein, d.accession, d.entry_name,
       nullif(d.field, '') AS field, nullif(d.old, '') AS old, nullif(d.new, '') AS new,
       nullif(d.detail, '') AS detail, nullif(d.species, '') AS species,
       (SELECT nullif(text, '') FROM label
        WHERE path = iif(d.kind IN ('removed', 'family_removed'), d.old_path, d.new_path)) AS path,
       d.in_core
FROM change d
JOIN snapshot s ON s.id = d.snapshot_id
JOIN comparison c ON c.snapshot_id = s.id
JOIN snapshot p ON p.id = c.previous_id
WHERE d.field <> 'key';

-- An edit is a JSON array of the fields of records/edits.py's Edit.
CREATE VIEW sequence_edits AS
SELECT s.source, p.label AS old_release, s.label AS release, s.date, d.protein, d.accession, d.entry_name,
       nullif(d.species, '') AS species, json_extract(e.value, '$[0]') + 1 AS position,
       nullif(substr(d.old, json_extract(e.value, '$[0]') + 1,
                     json_extract(e.value, '$[1]') - json_extract(e.value, '$[0]')), '') AS old,
       nullif(json_extract(e.value, '$[2]'), '') AS new,
       nullif(json_extract(e.value, '$[3]'), '') AS segment,
       nullif(json_extract(e.value, '$[4]'), '') AS generic_number,
       json_extract(e.value, '$[5]') AS conservation,
       nullif(json_extract(e.value, '$[6]'), '') AS motif,
       json_extract(e.value, '$[7]') AS in_core
FROM change d
JOIN json_each(d.edits) e
JOIN snapshot s ON s.id = d.snapshot_id
JOIN comparison c ON c.snapshot_id = s.id
JOIN snapshot p ON p.id = c.previous_id;

CREATE VIEW sequence_checks AS
SELECT s.source, s.label AS release, s.date, r.key AS protein, r.accession, r.entry_name,
       nullif(r.species, '') AS species, nullif(length(q.residues), 0) AS length,
       k.reference, k.coverage, k.short_start, k.short_end,
       nullif(substr(q.residues, 1, 1), '') = 'M' AS initial_methionine,
       nullif(length(q.residues), 0) - length(replace(q.residues, 'X', '')) AS unknown_residues
FROM snapshot s
JOIN member m ON m.snapshot_id = s.id
JOIN record r ON r.id = m.record_id
JOIN sequence q ON q.id = r.sequence_id
LEFT JOIN sequence_check k ON k.record_id = r.id;

CREATE VIEW analyses AS
SELECT s.source, s.label AS release, s.date, a.step, a.state = 'skipped' AS skipped, nullif(a.note, '') AS note,
       a.finished_at, lead(a.id) OVER (PARTITION BY a.source, a.step ORDER BY a.id) IS NULL AS is_current,
       a.settings, a.versions, s.id AS release_id, a.state, p.label AS partner_release
FROM analysis a
JOIN snapshot s ON s.id = a.snapshot_id
LEFT JOIN snapshot p ON p.id = a.partner_id
WHERE a.state <> 'not_run';

-- Of several analyses of the same releases, the last is shown whole, and the others' findings if they ended there.
CREATE VIEW findings AS
SELECT s.source, s.label AS release, s.date, f.key AS finding, a.step, f.kind, f.status,
       r.key AS protein, r.accession, r.entry_name,
       (SELECT json_group_array(key) FROM (SELECT key FROM finding_member JOIN record ON record.id = record_id
                                           WHERE finding_id = f.id ORDER BY position)) AS members,
       nullif(f.level, '') AS level, nullif(f.label, '') AS label, nullif(f.proposed, '') AS proposed,
       f.score, f.summary, since.label AS since, d.action AS decision,
       iif(d.right_label <> '' OR m.right_path <> f.proposed_path, json_extract(m.right_path, '$[#-1]'), NULL)
           AS right_label,
       nullif(d.note, '') AS note, d.time AS decided_at, f.outcome,
       a.id IN (SELECT max(id) FROM analysis GROUP BY source, step) AS is_current, f.evidence,
       (SELECT group_concat(value, ' > ') FROM json_each(m.right_path)) AS right_path, nullif(d."by", '') AS decided_by,
       iif(a.joint, p.label, NULL) AS partner_release, f.id AS finding_id,
       json_extract(f.gene_model, '$.defects') AS defects
FROM finding f
JOIN analysis a ON a.id = f.analysis_id
JOIN snapshot s ON s.id = a.snapshot_id
JOIN finding_member m ON m.finding_id = f.id AND m.position = 0
LEFT JOIN record r ON r.id = m.record_id
LEFT JOIN snapshot p ON p.id = a.partner_id
LEFT JOIN snapshot since ON since.id = f.since_id
LEFT JOIN decision d ON d.id = m.decision_id
WHERE f.outcome <> 'still_open'
   OR a.id IN (SELECT max(id) FROM analysis GROUP BY snapshot_id, step, iif(joint, partner_id, NULL));

CREATE VIEW finding_members AS
SELECT f.source, f.release, f.date, f.finding, f.step, f.kind, f.status, f.is_current, m.position + 1 AS position,
       r.key AS protein, r.accession, r.entry_name, nullif(r.species, '') AS species, nullif(l.text, '') AS path,
       coalesce(nullif(m.summary, ''), f.summary) AS summary, d.action AS decision,
       json_extract(m.right_path, '$[#-1]') AS right_label,
       (SELECT group_concat(value, ' > ') FROM json_each(m.right_path)) AS right_path,
       nullif(d.note, '') AS note, nullif(d."by", '') AS decided_by, d.time AS decided_at, f.finding_id
FROM findings f
JOIN finding_member m ON m.finding_id = f.finding_id
JOIN record r ON r.id = m.record_id
JOIN label l ON l.id = r.label_id
LEFT JOIN decision d ON d.id = m.decision_id;

CREATE VIEW decisions AS
SELECT source, release, finding, kind, nullif(protein, '') AS protein, action AS decision,
       nullif(right_label, '') AS right_label, nullif(note, '') AS note, time AS decided_at,
       (SELECT group_concat(value, ' > ') FROM json_each(right_path)) AS right_path, nullif("by", '') AS decided_by
FROM decision;

CREATE VIEW screen_scores AS
SELECT s.source, s.label AS release, s.date, r.key AS protein, r.accession, r.entry_name,
       r.is_gpcr, x.basis_points / 10000.0 AS score
FROM screenscore x
JOIN snapshot s ON s.id = x.snapshot_id
JOIN record r ON r.id = x.record_id;

CREATE VIEW model_scores AS
SELECT s.source, s.label AS release, s.date, json_extract(b.value, '$.branch[#-1]') AS branch, folds.name AS folds,
       json_extract(x.value, '$.descriptor') AS descriptor, json_extract(x.value, '$.classifier') AS classifier,
       json_extract(x.value, '$.accuracy') AS accuracy, json_extract(x.value, '$.mcc') AS mcc,
       json_extract(x.value, '$.f_measure') AS f_measure
FROM analysis a
JOIN snapshot s ON s.id = a.snapshot_id
JOIN json_each(a.results, '$.evaluations') b
JOIN (SELECT 'random' AS name, '$.evaluation.scores' AS path
      UNION ALL SELECT 'grouped', '$.evaluation.grouped_scores') folds
JOIN json_each(b.value, folds.path) x
WHERE a.id IN (SELECT max(id) FROM analysis GROUP BY snapshot_id, step);
