-- Whether a 'part' search of a large catalog returns the whole of a mesh, a cloud and a camera's view.
-- The parts are generated, and scaled by 7 to 150. Every :every-th one gives the queries.
--
--   make build/eval/pieces
--   psql [-v rows=10000] [-v every=100] -f eval/catalog_clouds.sql
\if :{?rows} \else \set rows 10000 \endif
\if :{?every} \else \set every 100 \endif
\ir lib/shapes.sql

SELECT catalog_create('eval.scaled') \g /dev/null
DELETE FROM eval.scaled WHERE id > :rows;
INSERT INTO eval.scaled (id, path, mesh)
SELECT i, i, mesh_with_unit(mesh_transform(generate_mesh(i), ARRAY[[s, 0, 0], [0, s, 0], [0, 0, s]]), 'mm')
FROM generate_series(1, :rows) i, exp(3.5 + 1.5 * hashint4(i) / 2 ^ 31) s
WHERE NOT EXISTS (SELECT FROM eval.scaled WHERE id = i);
ANALYZE eval.scaled;

CREATE TEMP TABLE parts AS SELECT id, mesh FROM eval.scaled WHERE id % :every = 0;
\set kinds 'third scan'
\ir lib/cases.sql

CREATE TEMP TABLE clouds AS
SELECT id, '30%, as 20,000 points' AS query, mesh_sample(mesh, 20000, 1) AS cloud FROM cases WHERE kind = 'third'
UNION ALL
SELECT id, 'a scan of a half', cloud FROM cases WHERE kind = 'scan'
UNION ALL
SELECT id, 'a camera''s view', depth_to_cloud(crop)
FROM parts, simulate_objects(ARRAY[mesh], id, '{"objects": 1, "clutter": 0}') WHERE crop IS NOT NULL;

SELECT query, count(*) AS queries, count(*) FILTER (WHERE found) AS "its whole is returned"
FROM (SELECT '30%, as a mesh', id IN (SELECT id FROM catalog_search('eval.scaled', mesh, mode => 'part'))
      FROM cases WHERE kind = 'third'
      UNION ALL
      SELECT query, id IN (SELECT id FROM catalog_search('eval.scaled', cloud, mode => 'part'))
      FROM clouds) answers (query, found)
GROUP BY query ORDER BY query;
