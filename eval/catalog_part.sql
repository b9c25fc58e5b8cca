-- Whether catalog_search finds the plates that hold a part, and the part that a piece was cut from,
-- among all meshes of a library. The pieces are cut by random planes, turned and moved.
--
--   make build/eval/pieces
--   psql -v dir=/data/cad-parts [-v every=4] [-v kinds='half third'] -f eval/catalog_part.sql
\if :{?pattern} \else \set pattern '^(prusa|so-arm100/.*/Individual)/' \endif
\if :{?kinds} \else \set kinds 'half third scan' \endif
\ir lib/library.sql
\ir lib/cases.sql

-- A part is on a plate if one of the plate's bodies has its volume and area, to a thousandth.
CREATE TEMP TABLE plate_bodies AS
SELECT id, mesh_volume(b.mesh) * mm ^ 3 AS volume, mesh_area(b.mesh) * mm ^ 2 AS area
FROM eval.library l, LATERAL (SELECT shape_size[1] / (mesh_size(l.mesh))[1] OFFSET 0) unit (mm), mesh_bodies(l.mesh) b
WHERE path ~ '^so-arm100/' AND path !~ '/Individual/';

SELECT count(DISTINCT parts.id) AS parts, count(*) AS "part on plate", count(*) FILTER (WHERE plate = ANY (found)) AS found
FROM parts,
     LATERAL (SELECT ARRAY(SELECT id FROM catalog_search('eval.library', pg_temp.moved(mesh, parts.id), mode => 'part'))
              WHERE path ~ '^so-arm100/' OFFSET 0) search (found),
     LATERAL (SELECT DISTINCT id FROM plate_bodies
              WHERE abs(volume / mesh_volume(mesh) - 1) < 0.001 AND abs(area / mesh_area(mesh) - 1) < 0.001) truth (plate);

CREATE TEMP TABLE firsts AS
SELECT cases.id, kind, hit.id AS hit, transform, mesh_sample(cases.mesh, 5000, 1) AS points
FROM cases LEFT JOIN LATERAL (
    SELECT * FROM catalog_search('eval.library', mesh, mode => 'part') WHERE cloud IS NULL
    UNION ALL
    SELECT * FROM catalog_search('eval.library', cloud, mode => 'part')
    ORDER BY distance LIMIT 1) hit ON true;

-- Another row holds the same piece if no point of the piece is off it by 1% of the part's diameter.
CREATE TEMP TABLE judged AS
SELECT kind, parts.path, first.path AS first,
       coalesce(lower(substring(first.path FROM '[^/]*$')) = lower(substring(parts.path FROM '[^/]*$')), false) AS same_name,
       coalesce((SELECT max(d) FROM unnest(cloud_distances(cloud_transform(points, transform), first.mesh)) d)
                < 0.01 * diameter, false) AS holds
FROM firsts JOIN parts USING (id) LEFT JOIN eval.library first ON first.id = hit;

SELECT kind, path, first FROM judged WHERE NOT holds AND first IS DISTINCT FROM path ORDER BY kind, path;

SELECT (SELECT count(shape_vec) FROM eval.library) AS library, kind, count(*) AS pieces,
       eval.percent(avg((holds OR first IS NOT DISTINCT FROM path)::int)) AS "its whole, or a row that holds it",
       eval.percent(avg(same_name::int)) AS "a file of its name", eval.percent(avg((first IS NULL)::int)) AS "no row"
FROM judged GROUP BY kind ORDER BY kind;
