-- mesh_align, mesh_diff and cloud_distances: their columns, units, options and errors.
BEGIN;
SELECT no_plan();

CREATE FUNCTION pg_temp.farthest(cloud point_cloud, mesh mesh) RETURNS float8
RETURN (SELECT max(d) FROM unnest(cloud_distances(cloud, mesh)) AS d);

CREATE TEMP TABLE hands AS
SELECT hand, mesh_transform(hand, '{{0,0,1,50},{1,0,0,-7},{0,1,0,0},{0,0,0,1}}') AS moved,
	mesh_transform(hand, '{{-1,0,0},{0,1,0},{0,0,1}}') AS mirrored
FROM generate_mesh(1, 'hand') AS hand;

SELECT is(transform::numeric(9, 3)[], '{{0,0,1,50},{1,0,0,-7},{0,1,0,0},{0,0,0,1}}', 'the transform of a mesh')
FROM hands, mesh_align(hand, moved);
SELECT is(transform::numeric(9, 3)[], '{{0,0,1,50},{1,0,0,-7},{0,1,0,0},{0,0,0,1}}', 'of a cloud')
FROM hands, mesh_align(mesh_sample(hand, 3000), moved, NULL);
SELECT is(overlap, 1::float8, 'a depth image lies on its mesh')
FROM hands, render_views(hand, 1, 96), mesh_align(depth, moved);
SELECT cmp_ok(overlap, '<', 0.3::float8, 'when nothing fits, the overlap says so')
FROM hands, mesh_align(hand, generate_mesh(1, 'gear'));
SELECT ok((mesh_align(mirrored, hand)).overlap < 0.9 AND (mesh_align(mirrored, hand, '{"mirror": true}')).overlap = 1,
	'mirroring is an option') FROM hands;
SELECT ok(loose.overlap > usual.overlap + 0.1 AND loose.tolerance = 0.1, 'and so is the tolerance')
FROM hands, mesh_align(mirrored, hand) AS usual, mesh_align(mirrored, hand, '{"tolerance": 0.1}') AS loose;
SELECT cmp_ok((mesh_align(mirrored, hand, '{"effort": 1}')).overlap, '<', (mesh_align(mirrored, hand)).overlap,
	'and the effort') FROM hands;
SELECT is(mesh_align(NULL::mesh, hand), NULL, 'no query, no row') FROM hands;
SELECT throws_ok('SELECT mesh_align(hand, hand, ''{"miror": true}'') FROM hands', '22023', NULL, 'an unknown option');

SELECT ok(overlap = 1 AND deviation < 1e-3
	AND pg_temp.farthest(cloud_transform(query, transform), target) < 1e-3, 'known units are converted')
FROM hands, cloud_with_unit(mesh_sample(hand, 3000), 'inch') AS query,
	mesh_to_unit(mesh_with_unit(moved, 'inch'), 'mm') AS target, mesh_align(query, target);

CREATE TEMP TABLE seen AS
SELECT cloud_read(cloud_write(cloud_transform(depth::point_cloud, '{{0.1,0,0},{0,0.1,0},{0,0,0.1}}'), 'ply'),
		options => '{"unit": "m", "view": true}') AS view,
	mesh_transform(hand, '{{100,0,0},{0,100,0},{0,0,100}}') AS part
FROM hands, render_views(hand, 1, 96);
SELECT throws_like('SELECT mesh_align(view, part) FROM seen', 'the target has no unit%', 'a view in metres on millimetres');
SELECT is(overlap, 1::float8, 'takes the option unit') FROM seen, mesh_align(view, part, '{"unit": "mm"}');

CREATE TEMP TABLE flat AS
SELECT cloud_from_arrays(array_agg(ARRAY[x / 100.0, y / 100.0, 0])) AS cloud
FROM generate_series(1, 10) AS x, generate_series(1, 10) AS y;
SELECT throws_like('SELECT mesh_align(cloud, generate_mesh(1, ''box'')) FROM flat', '%flat%', 'a flat cloud has no one place');

SELECT is(cloud_distances(cloud_from_arrays('{{0.25,0.25,2},{-3,-4,0},{0,0,0}}'),
	mesh_from_arrays('{{0,0,0},{1,0,0},{0,1,0}}', '{{1,2,3}}'))::numeric(9, 5)[], '{2,5,0}', 'distances to a face, a corner and none');

SELECT is((relation, transform::numeric(9, 3)[], scale, added, removed, unchanged)::text,
	('same', '{{0,0,1,50},{1,0,0,-7},{0,1,0,0},{0,0,0,1}}'::numeric(9, 3)[], 1, NULL, NULL, 1)::text, 'a copy')
FROM hands, mesh_diff(hand, moved);
SELECT is(relation, 'mirrored', 'a mirror image') FROM hands, mesh_diff(moved, mirrored);
SELECT is((relation, scale::numeric(9, 3))::text, '(rescaled,25.400)', 'a mix-up of units')
FROM hands, mesh_diff(moved, mesh_transform(hand, '{{25.4,0,0},{0,25.4,0},{0,0,25.4}}'));
SELECT is((relation, scale)::text, '(same,1)', 'known units are converted')
FROM hands, mesh_with_unit(hand, 'inch') AS inches, mesh_diff(inches, mesh_to_unit(inches, 'mm'));
SELECT is(relation, 'same', 'and the option serves a mesh with none')
FROM hands, mesh_diff(hand, mesh_to_unit(mesh_with_unit(hand, 'inch'), 'mm'), '{"unit": "inch"}');
SELECT is(relation, 'different', 'another shape') FROM hands, mesh_diff(hand, generate_mesh(1, 'gear'));

-- One corner of a pyramid's base is drawn out by 1 mm.
CREATE TEMP TABLE pyramids AS
SELECT mesh_with_unit(mesh_from_arrays('{{0,0,0},{6,0,0},{6,5,0},{0,7,0},{2,3,4}}', faces), 'cm') AS a,
	mesh_with_unit(mesh_from_arrays('{{0,0,0},{60,0,0},{61,50,0},{0,70,0},{20,30,40}}', faces), 'mm') AS b
FROM CAST('{{1,4,2},{2,4,3},{1,2,5},{2,3,5},{3,4,5},{4,1,5}}' AS int[]) AS faces;
SELECT is((relation, largest::numeric(9, 2), mesh_unit(added), mesh_unit(removed))::text,
	'(edited,1.00,millimeter,millimeter)', 'an edit, in the second mesh''s unit') FROM pyramids, mesh_diff(a, b);
SELECT ok(pg_temp.farthest(added::point_cloud, b) < 1e-3
	AND pg_temp.farthest(removed::point_cloud, mesh_transform(a, transform)) < 1e-3, 'and its frame')
FROM pyramids, mesh_diff(a, b);
SELECT is(relation, 'same', 'within a tolerance') FROM pyramids, mesh_diff(a, b, '{"tolerance": 1.5}');
SELECT ok(photo_width(photo_read(diff_thumbnail(a, b, 48))) = 48 AND diff_thumbnail(a, b, 48) <> diff_thumbnail(b, b, 48),
	'a picture of the change') FROM pyramids;

SELECT * FROM finish();
ROLLBACK;
