-- Whether the nearest neighbour of an ISO 4762 screw in the whole library has its thread, and whether
-- a copy in inches finds its original.
--
--   psql -v dir=/data/cad-parts [-v every=4] -f eval/catalog_size.sql
\set pattern 'ISO4762 Hex'
\ir lib/library.sql

CREATE FUNCTION pg_temp.thread(path text) RETURNS text RETURN substring(translate(path, ',', '.') FROM '[ _](M[0-9.]+)[xX][^/]*$');

CREATE TEMP TABLE screws AS SELECT library.* FROM eval.library JOIN parts USING (path);

SELECT mode, count(*) AS screws,
       eval.percent(avg(coalesce(pg_temp.thread(nearest.path) = pg_temp.thread(screws.path), false)::int)) AS "same thread"
FROM unnest('{shape,size}'::text[]) mode, screws, catalog_search('eval.library', screws.id, 1, mode) hit
     JOIN eval.library nearest ON nearest.id = hit.id
GROUP BY mode ORDER BY mode;

-- A library may hold one screw twice.
SELECT count(*) AS "copies in inches", eval.percent(avg((hit.id = screws.id)::int)) AS "original first",
       eval.percent(avg((hit.id = screws.id OR (mesh_diff(screws.mesh, first.mesh)).relation = 'same')::int))
           AS "or a duplicate of it"
FROM screws,
     catalog_search('eval.library', mesh_to_unit(mesh_with_unit(pg_temp.moved(mesh, id), 'mm'), 'inch'), 1, 'size') hit
     JOIN eval.library first ON first.id = hit.id;
