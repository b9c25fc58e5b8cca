-- Whether mesh_diff sees small edits: a pimple, a dent or a wide swelling of 0.5 units on each part,
-- and the holes of panel-holes/d*.stl against panel-holes/base.stl. The copies are turned and moved.
--
--   make build/eval/pieces
--   psql -v dir=/data/cad-parts [-v pattern=REGEX] [-v every=4] -f eval/edits.sql
\if :{?pattern} \else \set pattern '^prusa/' \endif
\set kinds 'pimple dent swelling'
\ir lib/parts.sql
\ir lib/cases.sql

CREATE TEMP TABLE edits AS
SELECT path, kind, relation, largest FROM cases JOIN parts USING (id), mesh_diff(parts.mesh, cases.mesh);

SELECT path, kind, relation, largest FROM edits WHERE relation <> 'edited' ORDER BY path, kind;

SELECT kind, count(*) AS parts, eval.percent(avg((relation = 'edited')::int)) AS edited,
       round(percentile_cont(0.5) WITHIN GROUP (ORDER BY largest)::numeric, 3) AS "median largest"
FROM edits GROUP BY kind ORDER BY kind;

-- The changes are in the frame of the copy with the hole. Its sizes should be the hole's and the panel's.
SELECT path, relation, round(largest::numeric, 3) AS largest,
       mesh_size(added)::numeric(9, 2)[] AS "size of added", mesh_size(removed)::numeric(9, 2)[] AS "size of removed",
       mesh_bounds(added)::numeric(9, 1)[] AS "added within", mesh_bounds(removed)::numeric(9, 1)[] AS "removed within"
FROM listing,
     mesh_diff(pg_temp.moved(mesh_read(pg_read_binary_file(:'dir' || '/' || regexp_replace(path, '[^/]*$', 'base.stl'))), 1),
               mesh_read(pg_read_binary_file(:'dir' || '/' || path)))
WHERE path ~ '^panel-holes/d.*\.stl$' ORDER BY length(path), path;
