-- What catalog_duplicates reports among catalogue parts of many sizes. Then copies and small edits of
-- FreeCAD parts are planted in the whole library, each turned and moved. A copy is the STL file again,
-- or the STEP file beside it, with the default tolerance or one of 0.2% of its diagonal. An edit is a
-- pimple or a dent of 0.5 units.
--
--   make build/eval/pieces
--   psql -v dir=/data/cad-parts [-v planted=200] -f eval/catalog_duplicates.sql
\if :{?planted} \else \set planted 200 \endif
\set pattern '^freecad/'
\ir lib/library.sql

CREATE TEMP VIEW series AS
SELECT * FROM eval.library WHERE path ~ 'ISO4762 Hex|Washers/Metric|DIN1025|Square Hollow';
SELECT count(shape_vec) AS "screws, washers, beams and tubes" FROM series;

SELECT regexp_replace(a.path, '.*/', '') AS original, regexp_replace(b.path, '.*/', '') AS copy, relation, scale,
       eval.percent(mesh_volume(b.mesh) / mesh_volume(a.mesh) / scale ^ 3 - 1) AS "volume differs, %"
FROM catalog_duplicates('series') JOIN series a ON a.id = original JOIN series b ON b.id = copy ORDER BY a.path, b.path;

DELETE FROM parts WHERE id NOT IN (
    SELECT id FROM parts
    WHERE regexp_replace(path, '[^.]*$', '') IN (SELECT regexp_replace(path, '[^.]*$', '') FROM listing WHERE path ~* '\.(step|stp)$')
    ORDER BY hashtextextended(path, 0) LIMIT :planted);
\set kinds 'pimple dent'
\ir lib/cases.sql

CREATE TEMP TABLE planted AS
SELECT path, kind,
       pg_temp.moved(CASE kind WHEN 'turned and moved' THEN mesh ELSE (mesh_try_read(pg_read_binary_file(:'dir' || '/' || step),
           options => jsonb_build_object('tolerance', CASE kind WHEN 'from STEP, coarse' THEN 0.002 * diameter END))).mesh END,
           id) AS mesh
FROM (SELECT *, ('{turned and moved,from STEP,"from STEP, coarse"}'::text[])[1 + row_number() OVER (ORDER BY id) % 3] AS kind
      FROM parts) parts,
     LATERAL (SELECT min(path) FROM listing
              WHERE starts_with(path, regexp_replace(parts.path, '[^.]*$', '')) AND path ~* '\.(step|stp)$') file (step)
UNION ALL
SELECT path, 'edit', cases.mesh FROM cases JOIN parts USING (id) WHERE (kind = 'dent') = (id % 2 = 0);

BEGIN;
INSERT INTO eval.library (folder, path, mesh) SELECT kind, path, mesh FROM planted;
CREATE TEMP TABLE reported AS SELECT * FROM catalog_duplicates('eval.library');

-- A source may itself be a copy of an older row.
CREATE TEMP TABLE outcomes AS
SELECT new.folder AS kind, path, found.relation,
       coalesce(found.original IN (source.id, older.original) AND found.relation IN ('same', 'mirrored'), false) AS of_source
FROM eval.library new JOIN eval.library source USING (path)
     LEFT JOIN reported found ON found.copy = new.id LEFT JOIN reported older ON older.copy = source.id
WHERE new.folder <> :'dir' AND source.folder = :'dir';

SELECT kind, outcomes.path, outcomes.relation AS reported, diff.relation AS mesh_diff
FROM outcomes JOIN planted USING (kind, path) JOIN parts USING (path), mesh_diff(parts.mesh, planted.mesh) diff
WHERE CASE kind WHEN 'edit' THEN outcomes.relation IS NOT NULL ELSE NOT of_source END ORDER BY kind, path;

SELECT kind, count(*) AS planted, count(relation) AS reported, count(*) FILTER (WHERE of_source) AS "as a copy of its source"
FROM outcomes GROUP BY kind ORDER BY kind;
ROLLBACK;
