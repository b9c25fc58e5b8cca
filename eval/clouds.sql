-- Whether embed() of a whole part's bare points, turned and moved, finds that part among the others.
--
--   psql -v dir=/data/cad-parts [-v pattern=REGEX] -f eval/clouds.sql
\if :{?pattern} \else \set pattern '^(prusa/MK3S|so-arm100/STL/SO100/Individual/Follower)/' \endif
\ir lib/parts.sql

CREATE TEMP TABLE vectors AS SELECT id, mesh, embed(mesh) AS vec FROM parts;

CREATE TEMP TABLE queries AS
SELECT id, points, vec, embed(cloud_from_arrays(cloud_points(mesh_sample(pg_temp.moved(mesh, id), points)))) AS query
FROM vectors, unnest('{2000,20000}'::int[]) points;

-- A mirror image, or a twin, has the vector of the part itself.
SELECT points, count(*) AS parts, eval.percent(avg((first.vec <=> queries.vec < 0.01)::int)) AS "found first",
       round(avg(query <=> queries.vec)::numeric, 3) AS "mean distance"
FROM queries, LATERAL (SELECT vec FROM vectors ORDER BY vec <=> query LIMIT 1) first
GROUP BY points ORDER BY points;
