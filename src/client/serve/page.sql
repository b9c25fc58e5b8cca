-- What the page asks, each at /api/NAME; see common/script.h. api.c lists their parameters.

-- Pieces of the statements below.

-- A row as api.js's Part. Its sketch holds a hash of its mesh.
-- name: cards
(SELECT id, folder, path, label, to_json(shape_size) AS size,
        hashtextextended(concat(path, label, shape_sketch), 0)::text AS version
 FROM @table@);

-- Each word of the name must be in the path. The sizes are those of the longest side.
-- name: filtered
FROM @table@
WHERE mesh IS NOT NULL AND missing IS NULL
  AND ($1::text IS NULL OR NOT EXISTS (
      SELECT FROM unnest(string_to_array(lower($1::text), ' ')) word WHERE strpos(lower(path), word) = 0))
  AND ($2::text IS NULL OR label = $2::text)
  AND ($3::float8 IS NULL OR shape_size[1] >= $3::float8)
  AND ($4::float8 IS NULL OR shape_size[1] <= $4::float8);

-- The viewer turns about the origin, and reads only binary STL, which needs small coordinates.
-- name: centring
LATERAL (
    SELECT ARRAY[[1, 0, 0, -(b[1] + b[4]) / 2], [0, 1, 0, -(b[2] + b[5]) / 2],
                 [0, 0, 1, -(b[3] + b[6]) / 2], [0, 0, 0, 1]] AS centring
    FROM @schema@.mesh_bounds(part.mesh) b) centre;

-- The requests.

-- The state tells the grid of a change. A new id shows at once, and the statistics a little later
-- show the rest, such as a row that a slower job committed under a lower id.
-- name: catalog
SELECT @catalog@::text AS name,
       concat_ws(' ', max(id), pg_stat_get_tuples_inserted(@catalog@), pg_stat_get_tuples_updated(@catalog@),
                 pg_stat_get_tuples_deleted(@catalog@)) AS state
FROM @table@;

-- In the order of the unique index, so the first page costs the same in a catalog of any size.
-- name: parts
SELECT card.*
FROM (SELECT id @filtered@ ORDER BY folder, path OFFSET $5::bigint LIMIT 60) page
JOIN @cards@ card USING (id)
ORDER BY folder, path;

-- name: count
SELECT count(*) FROM (SELECT @filtered@ LIMIT $5::bigint) counted;

-- name: labels
SELECT label FROM @table@ WHERE label IS NOT NULL AND missing IS NULL
GROUP BY label ORDER BY count(*) DESC, label LIMIT 1000;

-- name: part
SELECT card.*, @schema@.mesh_unit(part.mesh) AS unit, @schema@.mesh_triangles(part.mesh) AS triangles,
       @schema@.mesh_area(part.mesh) AS area, @schema@.mesh_volume(part.mesh) AS volume,
       part.error, part.missing IS NOT NULL AS missing, $2::text AS up
FROM @table@ part JOIN @cards@ card USING (id)
WHERE id = $1::bigint AND part.mesh IS NOT NULL;

-- name: thumbnail
SELECT @schema@.thumbnail(mesh, 256, $2::text) FROM @table@ WHERE id = $1::bigint;

-- name: mesh
SELECT @schema@.mesh_write(@schema@.mesh_transform(part.mesh, centre.centring), 'stl')
FROM @table@ part, @centring@ WHERE id = $1::bigint;

-- name: bodies
SELECT total, CASE WHEN total > 1 THEN to_json(@schema@.mesh_size(mesh)) END AS size,
       CASE WHEN total > 1 THEN encode(@schema@.thumbnail(mesh, 128, $2::text), 'base64') END AS picture
FROM (SELECT body.*, count(*) OVER () AS total
      FROM @table@ part, @schema@.mesh_bodies(part.mesh) body
      WHERE id = $1::bigint ORDER BY body.body LIMIT 24) bodies;

-- name: nearest
SELECT card.*, found.distance, found.overlap
FROM @schema@.catalog_search(@catalog@, $1::@given@, 12, coalesce($2::text, 'shape')) WITH ORDINALITY found
JOIN @cards@ card USING (id)
ORDER BY found.ordinality;

-- name: duplicates
SELECT to_json(a) AS original, to_json(b) AS copy, pair.relation, pair.scale
FROM @schema@.catalog_duplicates(@catalog@, jsonb_build_object('revisions', $1::boolean IS TRUE)) pair
JOIN @cards@ a ON a.id = pair.original
JOIN @cards@ b ON b.id = pair.copy
ORDER BY a.folder, a.path, pair.copy;

-- All four meshes are in the second part's frame.
-- name: diff
SELECT (SELECT to_json(card) FROM @cards@ card WHERE id = earlier.id) AS first,
       (SELECT to_json(card) FROM @cards@ card WHERE id = part.id) AS second,
       diff.relation, diff.scale, diff.largest, diff.unchanged,
       @schema@.mesh_unit(part.mesh) AS unit, $3::text AS up,
       (SELECT json_object_agg(name, encode(@schema@.mesh_write(@schema@.mesh_transform(mesh, centring), 'stl'), 'base64'))
        FROM (VALUES ('first', @schema@.mesh_transform(earlier.mesh, diff.transform)), ('second', part.mesh),
                     ('added', diff.added), ('removed', diff.removed)) layers (name, mesh)) AS meshes
FROM (SELECT id, mesh FROM @table@ WHERE id = $1::bigint AND mesh IS NOT NULL OFFSET 0) earlier,
     (SELECT id, mesh FROM @table@ WHERE id = $2::bigint AND mesh IS NOT NULL OFFSET 0) part,
     @schema@.mesh_diff(earlier.mesh, part.mesh, jsonb_build_object('unit', $4::text)) diff, @centring@;

-- name: failures
SELECT id, folder, path, error, mesh IS NOT NULL AS has_mesh, count(*) OVER () AS total
FROM @table@ WHERE error IS NOT NULL AND missing IS NULL
ORDER BY folder, path OFFSET $1::bigint LIMIT 200;
