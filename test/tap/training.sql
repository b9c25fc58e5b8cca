-- The choices that training makes by itself are options, and odd meshes get sound vectors.
BEGIN;
SET LOCAL client_min_messages = warning;
SELECT no_plan();

CREATE TABLE parts AS
SELECT label, seed, generate_mesh(seed, label) AS mesh FROM unnest('{mug,chair}'::text[]) label, generate_series(1, 20) seed;
CREATE VIEW few AS SELECT * FROM parts WHERE seed <= 2;
CREATE FUNCTION small(more jsonb DEFAULT '{}') RETURNS jsonb
RETURN '{"words": 2, "samples": 400, "size": 33, "resolution": 64, "views": 3}' || more;
INSERT INTO shape_encoders (name, encoder) SELECT 'small', train_encoder(mesh, small()) FROM few;

-- The built-in encoder
CREATE TABLE light AS SELECT train_classifier(embed(mesh), label) AS model FROM few;
SELECT cmp_ok(length(shape_classifier_send(model)), '<', 20000, 'a classifier does not copy the built-in encoder') FROM light;
SELECT ok(shape_encoder_send(classifier_encoder(model::text::shape_classifier)) = shape_encoder_send(builtin_encoder()),
	'but still has it') FROM light;
SELECT cmp_ok(length(shape_classifier_send(train_classifier(mesh, label, '{"encoder": "v1", "views": 2, "confirm": false}'))), '<', 20000,
	'nor when it is named') FROM few;

-- Views
SELECT is(jsonb_build_array(info #> '{encoder,recipe,views}', info #> '{options,training_views}', info #> '{examples,mug}'),
	expected::jsonb, 'views of the encoder, views to train on, and examples: ' || options::text)
FROM (VALUES (small(), '[3, 3, 12]'), (small('{"training_views": 5}'), '[3, 5, 20]'),
		('{"encoder": "small", "views": 4}', '[3, 4, 16]'), ('{"encoder": "small", "training_views": 4}', '[3, 4, 16]'),
		('{"encoder": "small"}', '[3, 100, 400]')) cases (options, expected),
	LATERAL (SELECT model_info(train_classifier(mesh, label, options)) AS info FROM few) model;
SELECT throws_like($$SELECT train_classifier(mesh, label, '{"encoder": "small", "views": 4, "training_views": 4}') FROM few$$,
	'option "views" cannot change an encoder%');

-- The mesh head
SELECT is(jsonb_build_array(info -> 'heads', info #> '{options,mesh_head}', info #> '{options,mesh_head_c}'),
	expected::jsonb, format('heads with %s meshes a label and %s', meshes, options))
FROM (VALUES (20, '{}'::jsonb, '[3, true, 100]'), (19, '{}', '[1, false, null]'), (20, '{"mesh_head": false}', '[1, false, null]'),
		(20, '{"geometry_head": false}', '[2, true, 100]'),
		(1, '{"mesh_head": true, "c": 0.3}', '[3, true, 10]'), (2, '{"mesh_head": true, "mesh_head_c": 7}', '[3, true, 7]')
	) cases (meshes, options, expected),
	LATERAL (SELECT model_info(train_classifier(mesh, label, options || '{"encoder": "small", "views": 1}')) AS info
		FROM parts WHERE seed <= meshes) model;
SELECT is(model_info(train_classifier(generate_mesh(n), n::text, '{"encoder": "small", "views": 1, "mesh_head": true}')) -> 'heads',
	'3', 'many labels can have one too') FROM generate_series(1, 70) n;

-- Many labels and long vectors
INSERT INTO shape_encoders (name, encoder)
SELECT 'long', train_encoder(mesh, small('{"words": 16, "samples": 2000}')) FROM few;
SELECT is(model_info(train_classifier(generate_mesh(n), n::text, options || '{"views": 1, "confirm": false}')) #> '{options,epsilon}',
	expected::jsonb, format('epsilon with %s labels and %s', labels, options))
FROM (VALUES (65, '{"encoder": "long"}'::jsonb, '0.1'), (64, '{"encoder": "long"}', '0.01'), (65, '{"encoder": "small"}', '0.01'),
		(65, '{"encoder": "long", "epsilon": 0.02}', '0.02')) cases (labels, options, expected),
	generate_series(1, labels) n
GROUP BY labels, options, expected;
CREATE TABLE pictures AS SELECT n::text, depth FROM generate_series(1, 65) n, render_views(generate_mesh(n), 1, 64);
SELECT cmp_ok(count(*) FILTER (WHERE predict(depth, model) = n), '>=', 60::bigint, 'examples at a byte a number teach their labels')
FROM pictures, (SELECT train_classifier(depth, n, '{"encoder": "long"}') AS model FROM pictures) trained;

-- Point pairs
CREATE TABLE images AS
SELECT n, true AS scan, depth_from_array(array_agg(line ORDER BY y), fx => 200, fy => 200, cx => 20, cy => 20) AS depth
FROM (SELECT n, y, array_agg(CASE WHEN abs(x - 20) < 6 + n AND abs(y - 20) < 15 THEN 1 + (x - 20) ^ 2 / 4000 ELSE 0 END ORDER BY x) AS line
	FROM generate_series(1, 6) n, generate_series(0, 40) y, generate_series(0, 40) x GROUP BY n, y) lines GROUP BY n
UNION ALL SELECT view, false, depth FROM render_views(generate_mesh(1), 6, 48);
SELECT is(model_info(train_encoder(depth, small())) #>> '{recipe,pairs}', CASE WHEN most THEN '0.9' ELSE '0.5' END,
	format('pairs follows most rows, and not odd row %s', odd))
FROM images, generate_series(1, 3) odd, unnest('{true,false}'::boolean[]) most WHERE scan = most OR n = odd GROUP BY most, odd;

-- Whitening
SELECT is(model_info(train_encoder(mesh, small('{"dims": 2}'))) #> '{recipe,generated_shapes}', '4',
	'as many generated shapes as meshes join the whitening') FROM few;
SELECT throws_like($$SELECT train_encoder(mesh, small('{"dims": 8, "generated_shapes": 0}')) FROM few$$,
	'cannot learn 8 dimensions from 4 usable rows');

-- Trained on the same images, two encoders differ only in how their generated shapes stand. If that
-- follows "up", they measure the same distances between meshes that stand likewise.
CREATE FUNCTION distances(up text, turn float8[]) RETURNS float8[] LANGUAGE sql RETURN (
	WITH turned AS MATERIALIZED (
		SELECT seed, label, embed(mesh_transform(mesh, turn), (SELECT train_encoder(depth,
			small(jsonb_build_object('upright', true, 'up', up) ||
				'{"dims": 4, "generated_shapes": 20, "views": 8, "layout": "ring"}')) FROM images WHERE NOT scan)) AS vec
		FROM parts WHERE seed <= 4)
	SELECT array_agg(a.vec <=> b.vec ORDER BY a.label, a.seed, b.label, b.seed) FROM turned a, turned b);
CREATE TABLE standing AS SELECT distances('y', '{{1,0,0},{0,1,0},{0,0,1}}');
SELECT cmp_ok((SELECT avg(abs(a - b)) FROM standing, unnest(distances, distances(up, turn::float8[])) t (a, b)), '<', 0.01::float8,
	'generated shapes stand on ' || up)
FROM (VALUES ('z', '{{1,0,0},{0,0,-1},{0,1,0}}'), ('-x', '{{0,-1,0},{1,0,0},{0,0,1}}')) v (up, turn);

-- Metric size
CREATE TABLE sized AS
SELECT convert, train_encoder(mesh, small(jsonb_build_object('metric_size', true, 'convert_units', convert))) AS encoder
FROM few, unnest('{NULL,false}'::boolean[]) convert GROUP BY convert;
SELECT cmp_ok(embed(mug, encoder) <=> embed(mesh_to_unit(mesh_with_unit(mug, 'meter'), unit), encoder),
	CASE WHEN convert IS NULL THEN '<' ELSE '>' END, CASE WHEN convert IS NULL THEN 0.01 ELSE 0.2 END::float8,
	format('a mug in %s, with convert_units %L', unit, convert))
FROM sized, generate_mesh(1, 'mug') mug, unnest('{millimeter,inch}'::text[]) unit;
SELECT cmp_ok(embed(mug, encoder) <=> embed(mesh_with_unit(mug, 'millimeter'), encoder), '>', 0.2::float8,
	'the same numbers in millimetres are a smaller mug') FROM sized, generate_mesh(1, 'mug') mug WHERE convert IS NULL;

-- Meshes that fall between the pixels
CREATE TABLE slight AS
SELECT name || ' of ' || e AS name, mesh_transform(mesh_from_arrays(vertices, faces::int[]), '{{0.36,0.48,-0.8},{-0.8,0.6,0},{0.48,0.64,0.6}}') AS mesh
FROM unnest('{1e-2,3e-3,1e-3,1e-4,1e-6}'::float8[]) e, LATERAL (VALUES
	('needle', ARRAY[[0,0,0],[1,0,0],[0,e,0],[0,0,e]], '{{1,3,2},{1,2,4},{1,4,3},{2,3,4}}'),
	('sliver', ARRAY[[0,0,0],[1,0,0],[0,e,0]], '{{1,2,3}}'),
	('two specks', ARRAY[[0,0,0],[e,0,0],[0,e,0],[1,1,1],[1+e,1,1],[1,1+e,1]], '{{1,2,3},{4,5,6}}')
) v (name, vertices, faces);
INSERT INTO shape_encoders (name, encoder)
SELECT 'upright', train_encoder(mesh, small('{"upright": true}')) FROM few UNION ALL
SELECT 'thesis', train_encoder(mesh, '{"preset": "kayim2014", "words": 2, "samples": 400, "resolution": 64, "views": 3}') FROM few;
SELECT is_empty(format('SELECT name FROM slight WHERE abs(shapevec_norm(embed(mesh, %L)) - 1) > 0.01', encoder),
	'a mesh with area has a vector of length 1 from ' || encoder)
FROM unnest('{v1,small,upright,thesis}'::text[]) encoder;
SELECT is_empty($$SELECT name FROM slight
	WHERE predict(mesh, (SELECT train_classifier(mesh, label, '{"encoder": "small", "views": 2}') FROM few)) IS NULL$$, 'and a label');
SELECT is_empty($$SELECT key FROM (SELECT train_classifier(mesh, name, '{"encoder": "small", "views": 2}') AS model FROM slight) t,
	jsonb_each(model_info(model) -> 'examples') WHERE value = '0'$$, 'and gives examples');

SELECT finish();
ROLLBACK;
