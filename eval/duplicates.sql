-- The duplicate search of docs/duplicates.md, on a library of meshes with three copies of each:
-- one re-exported, one also mirrored, and one also decimated. All are rotated, rescaled and moved.
-- mesh_diff does not take a decimated mesh for a copy, so a deviation of mesh_compare links those.
--
--   psql -v dir=/data/psb [-v every=9] -f eval/duplicates.sql
\if :{?every} \else \set every 9 \endif
\ir load.sql
\ir lib/copies.sql

DROP TABLE IF EXISTS eval.parts, eval.part_vectors, eval.links;
CREATE TABLE eval.parts AS
SELECT step * 1000000 + id AS id, id AS source, change, scale,
       CASE change WHEN 'none' THEN mesh
                   WHEN 'decimated' THEN eval.exported_copy(eval.decimated_copy(mesh, 100), seed, scale)
                   WHEN 'mirrored' THEN eval.exported_copy(mesh, seed, -scale)
                   ELSE eval.exported_copy(mesh, seed, scale) END AS mesh
FROM eval.shapes,
     unnest('{none,re-exported,mirrored,decimated}'::text[]) WITH ORDINALITY changes (change, step),
     LATERAL (VALUES (4 * id + step, eval.random_scale(4 * id + step))) r (seed, scale)
WHERE folder = :'dir' AND mesh IS NOT NULL AND id % :every = 0;
ALTER TABLE eval.parts ADD PRIMARY KEY (id);

CREATE TABLE eval.part_vectors AS SELECT id, embed(mesh) AS vec FROM eval.parts;

CREATE TABLE eval.links AS
SELECT part.id, link.*
FROM eval.part_vectors part JOIN eval.parts USING (id)
CROSS JOIN LATERAL (
    SELECT earlier.id AS parent, c.*
    FROM (SELECT id, (SELECT mesh FROM eval.parts WHERE id = nearest.id) AS original
          FROM (SELECT id, vec <=> part.vec AS distance FROM eval.part_vectors
                WHERE id < part.id ORDER BY distance LIMIT 5) nearest
          WHERE distance < 0.15 ORDER BY id OFFSET 0) earlier,
         LATERAL (SELECT scale, (t[1][1] * (t[2][2] * t[3][3] - t[2][3] * t[3][2])
                               + t[1][2] * (t[2][3] * t[3][1] - t[2][1] * t[3][3])
                               + t[1][3] * (t[2][1] * t[3][2] - t[2][2] * t[3][1])) < 0 AS mirrored
                  FROM mesh_diff(original, mesh) AS d (relation, t)
                  WHERE change <> 'decimated' AND relation IN ('same', 'mirrored', 'rescaled')
                  UNION ALL
                  SELECT scale, mirrored FROM mesh_compare(original, mesh)
                  WHERE change = 'decimated' AND deviation < 0.003) c
    LIMIT 1
) link;

SELECT part.change, count(*) AS parts,
       eval.percent(percentile_cont(0.5) WITHIN GROUP (
           ORDER BY mesh_triangles(part.mesh)::float8 / mesh_triangles(original.mesh))) AS "triangles kept",
       count(*) FILTER (WHERE parent.source = part.source) AS "linked to its own",
       count(*) FILTER (WHERE parent.source <> part.source) AS "linked to another",
       count(*) FILTER (WHERE mirrored AND parent.id = original.id) AS "called mirrored",
       count(*) FILTER (WHERE abs(links.scale / part.scale - 1) < 0.01
                        AND parent.id = original.id) AS "scale within 1%"
FROM eval.parts part
JOIN eval.parts original ON original.source = part.source AND original.change = 'none'
LEFT JOIN eval.links ON links.id = part.id
LEFT JOIN eval.parts parent ON parent.id = links.parent
GROUP BY part.change ORDER BY min(part.id);
