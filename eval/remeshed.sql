-- Whether mesh_diff calls two meshes of one STEP file the same: a coarse and a fine one, with
-- tolerances of 0.5% and 0.02% of its diagonal; and the default one and the STL file that lies beside
-- it, in millimetres. One of each pair is turned and moved.
--
--   psql -v dir=/data/cad-parts/freecad [-v files=300] [-v seed=0] -f eval/remeshed.sql
\if :{?files} \else \set files 300 \endif
\if :{?seed} \else \set seed 0 \endif
\set pattern '^$'
\ir lib/parts.sql

CREATE TEMP TABLE steps AS
SELECT step.path, stl.path AS stl
FROM listing step JOIN listing stl ON regexp_replace(step.path, '[^.]*$', '') = regexp_replace(stl.path, '[^.]*$', '')
WHERE step.path ~* '\.(step|stp)$' AND stl.path ~* '\.stl$'
ORDER BY hashtextextended(step.path, :seed) LIMIT :files;

CREATE FUNCTION pg_temp.meshed(file text, tolerance float8) RETURNS mesh
RETURN (mesh_try_read(pg_read_binary_file(file), options => jsonb_build_object('tolerance', tolerance))).mesh;

CREATE TEMP TABLE verdicts AS
SELECT path, pair, mesh_triangles(a) AS a, mesh_triangles(b) AS b, relation, largest,
       unchanged, added IS NOT NULL AS adds, removed IS NOT NULL AS removes
FROM steps, concat(:'dir', '/', path) file,
     LATERAL (SELECT pg_temp.meshed(file, NULL) AS usual OFFSET 0) made, mesh_bounds(usual) box,
     sqrt((box[4] - box[1]) ^ 2 + (box[5] - box[2]) ^ 2 + (box[6] - box[3]) ^ 2) diagonal,
     LATERAL (VALUES ('coarse and fine', pg_temp.meshed(file, 0.005 * diagonal), pg_temp.meshed(file, 0.0002 * diagonal)),
                     ('STEP and STL', usual, (mesh_try_read(pg_read_binary_file(:'dir' || '/' || stl))).mesh)
              OFFSET 0) pairs (pair, a, b),
     mesh_diff(a, pg_temp.moved(b, hashtext(path)), '{"unit": "mm"}')
WHERE relation IS NOT NULL;

SELECT pair, path, a, b, relation, round(largest::numeric, 4) AS largest,
       round(unchanged::numeric, 4) AS unchanged, adds, removes
FROM verdicts WHERE relation <> 'same' ORDER BY pair, path;

SELECT pair, count(*) AS files, eval.percent(avg((relation = 'same')::int)) AS same
FROM verdicts GROUP BY pair ORDER BY pair;
