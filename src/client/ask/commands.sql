-- The statements of search, duplicates and diff; see common/script.h. Their columns are what the
-- commands print; see print.h. They draw pictures only if their last parameter, the up axis, is given.

-- name: mesh
SELECT mesh FROM @table@ WHERE id = $1::bigint AND mesh IS NOT NULL;

-- name: search
SELECT id, translate(encode(@schema@.thumbnail(part.mesh, 128, $4::text), 'base64'), chr(10), '') AS picture,
       found.distance, found.overlap, part.folder, part.path, part.label,
       to_json(part.shape_size) AS size_mm, to_json(found.transform) AS transform
FROM @schema@.catalog_search(@catalog@, $1::@given@, $2::int, $3::text) WITH ORDINALITY found
JOIN @table@ part USING (id)
ORDER BY found.ordinality;

-- name: duplicates
SELECT pair.original,
       translate(encode(@schema@.thumbnail(a.mesh, 128, $2::text), 'base64'), chr(10), '') AS original_picture,
       a.folder AS original_folder, a.path AS original_path, pair.copy,
       translate(encode(@schema@.thumbnail(b.mesh, 128, $2::text), 'base64'), chr(10), '') AS copy_picture,
       b.folder AS copy_folder, b.path AS copy_path, pair.relation, pair.scale
FROM @schema@.catalog_duplicates(@catalog@, jsonb_build_object('revisions', $1::boolean)) pair
JOIN @table@ a ON a.id = pair.original
JOIN @table@ b ON b.id = pair.copy
ORDER BY pair.original, pair.copy;

-- name: diff
SELECT CASE WHEN $4::text IS NOT NULL THEN
           translate(encode(@schema@.diff_thumbnail(a, b, 480, $4::text, options), 'base64'), chr(10), '')
       END AS picture,
       relation, scale, largest, unchanged, @schema@.mesh_area(added) AS added_area,
       @schema@.mesh_area(removed) AS removed_area, @schema@.mesh_unit(b) AS unit,
       to_json(transform) AS transform
FROM (SELECT $1::@schema@.mesh AS a, $2::@schema@.mesh AS b, jsonb_build_object('unit', $3::text) AS options) pair,
     @schema@.mesh_diff(a, b, options);
