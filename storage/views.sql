-- The views that users query, described in docs/reference/views.md. Unknown values are NULL.

CREATE VIEW releases AS
SELECT source, label, date, proteins,
       row_number() OVER (PARTITION BY source ORDER BY date, id) AS number,
       lead(id) OVER (PARTITION BY source ORDER BY date, id) IS NULL AS is_latest,
       stored_at, nullif(scope, '') AS scope, levels, id AS release_id
FROM snapshot;

CREATE VIEW release_proteins AS
SELECT s.source, s.label AS release, s.date, r.key AS protein,
       nullif(r.accession, '') AS accession, nullif(r.entry_name, '') COLLATE NOCASE AS entry_name,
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
SELECT s.source, p.label AS old_release, s.label AS release, s.date, d.kind,
       coalesce(nullif(d.new_key, ''), nullif(d.old_key, '')) AS protein,
       nullif(d.accession, '') AS accession, nullif(d.entry_name, '') COLLATE NOCASE AS entry_name,
       nullif(d.field, '') AS field, nullif(d.old, '') AS old, nullif(d.new, '') AS new,
       nullif(d.detail, '') AS detail
FROM delta d
JOIN snapshot s ON s.id = d.snapshot_id
JOIN comparison c ON c.snapshot_id = s.id
JOIN snapshot p ON p.id = c.previous_id
WHERE d.field <> 'key';

CREATE VIEW analyses AS
SELECT s.source, s.label AS release, s.date, a.step, a.skipped, nullif(a.note, '') AS note, a.finished_at,
       lead(s.id) OVER (PARTITION BY s.source, a.step ORDER BY s.date, s.id) IS NULL AS is_current,
       a.settings, a.versions, s.id AS release_id
FROM analysis a
JOIN snapshot s ON s.id = a.snapshot_id;

CREATE VIEW findings AS
SELECT s.source, s.label AS release, s.date, d.key AS finding, d.step, d.kind, d.status,
       r.key AS protein, nullif(r.accession, '') AS accession,
       nullif(r.entry_name, '') COLLATE NOCASE AS entry_name,
       (SELECT json_group_array(member.key) FROM subject JOIN record member ON member.id = record_id
        WHERE doubt_id = d.id) AS members,
       nullif(d.level, '') AS level, nullif(d.label, '') AS label, nullif(d.proposed, '') AS proposed,
       d.score, d.summary, since.label AS since,
       j.action AS decision, nullif(j.label, '') AS right_label, nullif(j.note, '') AS note,
       j.time AS decided_at, d.outcome, a.is_current, d.evidence
FROM doubt d
JOIN analyses a ON a.release_id = d.snapshot_id AND a.step = d.step
JOIN snapshot s ON s.id = d.snapshot_id
LEFT JOIN subject first ON first.doubt_id = d.id AND first.position = 0
LEFT JOIN record r ON r.id = first.record_id
LEFT JOIN snapshot since ON since.id = d.since_id
LEFT JOIN judgement j ON j.id = d.judgement_id;

CREATE VIEW decisions AS
SELECT s.source, s.label AS release, j.finding_key AS finding,
       json_extract(j.cases, '$[0][0]') AS kind, nullif(json_extract(j.cases, '$[0][1]'), '') AS protein,
       j.action AS decision, nullif(j.label, '') AS right_label, nullif(j.note, '') AS note,
       j.time AS decided_at
FROM judgement j
JOIN snapshot s ON s.id = j.snapshot_id;

CREATE VIEW screen_scores AS
SELECT s.source, s.label AS release, s.date, r.key AS protein, nullif(r.accession, '') AS accession,
       nullif(r.entry_name, '') COLLATE NOCASE AS entry_name, r.is_gpcr, x.basis_points / 10000.0 AS score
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
JOIN json_each(b.value, folds.path) x;
