BEGIN;
SELECT no_plan();

-- Parts of a stored frame.
CREATE TABLE small AS SELECT depth_from_array('{{1,2,3},{4,5,6}}', fx => 100, cx => 1, cy => 0.5) AS depth;

SELECT is(depth_to_array(depth_crop(depth, '{1,1,3,2}')), '{{5,6}}', 'depth_crop takes a box') FROM small;
SELECT is(ARRAY[cx, cy], '{0,-0.5}', 'and moves the camera')
FROM small, depth_camera(depth_crop(depth, '{1,1,3,2}'));
SELECT is(depth_to_array(depth_crop(depth, '{-5,-5,1,99}')), '{{1},{4}}', 'a box is cut to the frame') FROM small;
SELECT is((depth_camera(depth_crop(depth_from_array('{{1,2,3}}'), '{0,0,2,1}'))).projection, 'unknown',
	'a crop claims no camera that its frame lacked');
SELECT throws_ok(format('SELECT depth_crop(depth, %L) FROM small', box), '22023', NULL, box)
FROM unnest(ARRAY['{0,0,1}', '{2,0,1,1}', '{3,0,9,2}', '{}']) box;
SELECT is(depth_to_array(depth_mask(depth, 'P2 3 2 9 0 1 2 2 0 1 ')), '{{0,2,3},{4,0,6}}', 'depth_mask') FROM small;
SELECT is(depth_to_array(depth_mask(depth, 'P2 3 2 9 0 1 2 2 0 1 ', 2)), '{{0,0,3},{4,0,0}}', 'with a label') FROM small;
SELECT is(depth_to_array(depth_clip(depth, 2, 4)), '{{0,2,3},{4,0,0}}', 'depth_clip keeps both ends') FROM small;
SELECT is(depth_pixels(depth_clip(depth, far => 2.5)), 2, 'either may be left out') FROM small;
SELECT throws_ok('SELECT depth_clip(depth, 3, 2) FROM small', '22023');
SELECT throws_ok($$SELECT depth_clip(depth, 'NaN') FROM small$$, '22023');

-- One mesh for each label, in simulated scenes.
CREATE TABLE things AS
SELECT n, label, mesh_with_unit(generate_mesh(1, label), '0.08 meter') AS mesh
FROM unnest(ARRAY['mug', 'quadruped', 'car', 'chair']) WITH ORDINALITY kinds (label, n);
INSERT INTO shape_classifiers (name, classifier)
SELECT 'default', train_classifier(mesh, label, '{"views": 8, "words": 4}') FROM things WHERE n < 4;

CREATE TABLE seen AS
SELECT label, n < 4 AS known, crop, box, frame
FROM (SELECT array_agg(mesh ORDER BY n) AS meshes FROM things) catalog, generate_series(1, 4) seed,
	simulate_frame(meshes, seed, '{"clutter": 0}') frame,
	simulate_objects(meshes, seed, '{"clutter": 0}') JOIN things ON n = item
WHERE visible > 0.8;

SELECT is(model_info('default') #> '{options,confirm}', 'true', 'a few meshes are confirmed by default');

CREATE VIEW cached AS SELECT sum(total_bytes) AS bytes FROM pg_backend_memory_contexts WHERE name = 'pgshape model';
SELECT is(predict(mesh), label, 'a mesh needs no confirming') FROM things WHERE n = 1;
CREATE TABLE unconfirmed AS TABLE cached;
SELECT cmp_ok(accuracy(label, predict(crop)), '>=', 0.9::float8, 'masked crops are named') FROM seen WHERE known;
SELECT cmp_ok(cached.bytes - unconfirmed.bytes, '>', 5e5, 'the shapes are indexed only then, and kept')
FROM cached, unconfirmed;
SELECT cmp_ok(avg((familiarity(scores(crop)) >= 0.5)::int), '>=', 0.8, 'and familiar') FROM seen WHERE known;
SELECT cmp_ok(avg((familiarity(scores(crop)) >= 0.5)::int), '<=', 0.2, 'a stranger is not') FROM seen WHERE NOT known;
SELECT cmp_ok(accuracy(label, predict(depth_crop(frame, ARRAY[box[1] - 4, box[2] - 4, box[3] + 4, box[4] + 4]))),
	'>=', 0.8::float8, 'plain boxes are named') FROM seen WHERE known;
SELECT throws_like('SELECT predict(frame) FROM seen', '%whole scene%', 'a whole frame is still refused');
SELECT is(ARRAY(SELECT (object, box, extent)::text FROM depth_objects(frame)),
	ARRAY(SELECT (object, box, extent)::text FROM depth_object_boxes(frame) WHERE array_dims(axes) = '[1:3][1:3]'),
	'depth_object_boxes adds axes to the same rows') FROM seen LIMIT 1;

SELECT cmp_ok(familiarity(scores(depth_from_array(array_agg(line), fx => 525, isolated => true))), '<', 0.1::real,
	'noise is not familiar')
FROM (SELECT array_agg(0.8 + 0.1 * (hashint4(100 * y + x) & 255) / 255) AS line
	FROM generate_series(1, 80) y, generate_series(1, 80) x GROUP BY y) lines;

SELECT cmp_ok(avg((familiarity(scores(depth_from_array(distances, fx => 525))) >= 0.5)::int), '<=', 0.1,
	'nor is a flat patch with a little noise')
FROM (SELECT array_agg(line) AS distances
	FROM (SELECT side, depth, array_agg(CASE WHEN x * x + y * y < side * side
			THEN 0.8 + depth * (hashint4(100 * y + x) & 255) / 255 END ORDER BY x) AS line
		FROM generate_series(20, 40, 5) side, unnest('{0.004,0.01}'::float8[]) depth,
			generate_series(-40, 40) y, generate_series(-40, 40) x
		GROUP BY side, depth, y ORDER BY y) lines GROUP BY side, depth) patches;

-- Other forms of the same crops: every third row, a cloud, and an unordered third of its points.
SELECT ok(accuracy(label, best_label(s)) >= 0.9 AND avg((familiarity(s) >= 0.5)::int) >= 0.8, form || ' are confirmed')
FROM seen, depth_camera(crop) camera, LATERAL (VALUES
	('scan lines', scores(depth_from_array(
		(SELECT array_agg(CASE WHEN y % 3 = 0 THEN line ELSE array_fill(0::real, ARRAY[depth_width(crop)]) END ORDER BY y)
		FROM depth_to_array(crop) z, generate_subscripts(z, 1) y, LATERAL (SELECT ARRAY(SELECT unnest(z[y:y]))) lines (line)),
		fx => camera.fx, cx => camera.cx, cy => camera.cy))),
	('clouds', scores(crop::point_cloud)),
	('thinned clouds', scores(cloud_sample(crop::point_cloud, depth_pixels(crop) / 3)))) forms (form, s)
WHERE known GROUP BY form;

CREATE FUNCTION misread(scale float8, fx float8, model text DEFAULT 'default') RETURNS text RETURN (
	SELECT predict(depth_from_array(depth_to_array(crop), scale, fx, isolated => true), model)
	FROM seen WHERE known ORDER BY depth_pixels(crop) DESC LIMIT 1);
SELECT throws_like('SELECT misread(0.001, 600)', '%too large%depth scale%', 'millimetres read as metres');
SELECT throws_like('SELECT misread(1000, 600)', '%too small%depth scale%', 'metres read as millimetres');
SELECT throws_like('SELECT misread(0.1, 600)', '%too large%depth scale%', 'tenths of a millimetre');
SELECT throws_like('SELECT misread(1, 3.6)', '%focal length%', 'a focal length in millimetres');

INSERT INTO shape_classifiers (name, classifier)
SELECT name, train_classifier(mesh, label, '{"views": 8, "words": 4, "confirm": false}'::jsonb || options)
FROM things, (VALUES ('sized', '{"metric_size": true}'::jsonb), ('plain', '{}')) kinds (name, options) GROUP BY name;
SELECT is(misread(0.001, 600, 'plain'), misread(1, 600, 'plain'), 'the scale is nothing to vectors without size');
SELECT lives_ok($$SELECT misread(1, 600, 'sized')$$, 'a true scale passes');
SELECT throws_like($$SELECT misread(0.001, 600, 'sized')$$, '%too large%depth scale%', 'vectors with size check it');
SELECT throws_like($$SELECT misread(1000, 600, 'sized')$$, '%too small%depth scale%', 'both ways');
SELECT throws_like($$SELECT misread(1, 3.6, 'plain')$$, '%focal length%', 'any classifier checks the focal length');
SELECT throws_ok($$SELECT train_classifier(ARRAY[n]::real[]::shapevec, label, '{"confirm": true}') FROM things$$, '22023');

-- A corner with three unequal arms, and its mirror image.
CREATE TABLE hands AS
WITH arms AS (
	SELECT mesh_read(string_agg(mesh_write(mesh_from_arrays(
		ARRAY[[0,0,0],[0,0,z],[0,y,0],[0,y,z],[x,0,0],[x,0,z],[x,y,0],[x,y,z]],
		'{{1,2,4,3},{5,7,8,6},{1,5,6,2},{3,4,8,7},{1,3,7,5},{2,6,8,4}}'), 'stl-ascii'), '')) AS mesh
	FROM (VALUES (5::float8, 1::float8, 1::float8), (1, 3.5, 1), (1, 1, 2.2)) sides (x, y, z))
SELECT label, mesh_transform(mesh, ARRAY[[x,0,0],[0,1,0],[0,0,1]]) AS mesh
FROM arms, (VALUES ('left', -1), ('right', 1)) hands (label, x);
INSERT INTO shape_classifiers (name, classifier)
SELECT 'hands', train_classifier(mesh, label, '{"views": 8, "words": 4}') FROM hands
UNION ALL -- too many for each label to keep all
SELECT 'kinds', train_classifier(mesh, label, '{"views": 8, "words": 4}')
FROM (TABLE hands UNION ALL SELECT 'mug', generate_mesh(seed, 'mug') FROM generate_series(1, 8) seed) rows;

SELECT is(accuracy(label, predict(mesh, model)), 1::float8, 'mirrored meshes are told apart by ' || model)
FROM hands, unnest(ARRAY['hands', 'kinds']) model GROUP BY model;
SELECT cmp_ok(accuracy(label, predict(depth, 'hands')), '>=', 0.85::float8, 'and so are their views')
FROM hands, render_views(mesh, views => 12);
SELECT is(model_info(classifier::text::shape_classifier), model_info(classifier), 'kept shapes survive a dump')
FROM shape_classifiers WHERE name = 'kinds';

SELECT * FROM finish();
ROLLBACK;
