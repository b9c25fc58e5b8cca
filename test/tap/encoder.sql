BEGIN;
SELECT no_plan();

CREATE TABLE parts AS SELECT seed, generate_mesh(seed) AS mesh FROM generate_series(1, 12) seed;
CREATE TABLE scans AS SELECT seed, view, depth FROM parts, render_views(mesh, 2, 96);
CREATE VIEW scan AS SELECT depth FROM scans WHERE seed = 1 AND view = 1;

CREATE FUNCTION small(more jsonb DEFAULT '{}') RETURNS jsonb
RETURN '{"words": 4, "samples": 1500, "codebook_iterations": 3, "views": 4}' || more;
CREATE FUNCTION trained(more jsonb DEFAULT '{}') RETURNS shape_encoder
RETURN (SELECT train_encoder(depth, small(more)) FROM scans);
CREATE FUNCTION length_of(vec shapevec) RETURNS float8
RETURN (SELECT sqrt(sum(x::float8 ^ 2)) FROM unnest(vec::real[]) x);

INSERT INTO shape_encoders (name, encoder)
VALUES ('usual', trained()), ('thesis', trained('{"preset": "kayim2014"}')),
	('short', trained('{"preset": "kayim2014", "descriptor": "pca-sift", "encoding": "vlad", "dims": 8}'));
CREATE FUNCTION stored(text) RETURNS shape_encoder
RETURN (SELECT encoder FROM shape_encoders WHERE name = $1);

-- Recipes
SELECT is(shapevec_dims(embed(depth, name)), dims, format('"%s" has %s dimensions', name, dims))
FROM scan, (VALUES ('usual', 2 * 2 * 4 * 64 + 630), ('thesis', 2 * 4 * 128), ('short', 8)) v (name, dims);
SELECT ok(abs(length_of(embed(depth, name)) - 1) < 1e-3, format('"%s" gives unit vectors', name))
FROM scan, shape_encoders;
SELECT ok(abs(length_of(embed(depth, trained(encoder_options('kayim2014', keypoints, descriptor, encoding)))) - 1) < 1e-3,
	format('%s, %s and %s work together', keypoints, descriptor, encoding))
FROM scan, unnest('{dense,sift,surf,brisk}'::text[]) keypoints,
	unnest('{sift,pca-sift,brisk,freak}'::text[]) descriptor, unnest('{bow,vlad,fisher}'::text[]) encoding;
SELECT is((SELECT model_info(train_encoder(depth, encoder_options('kayim2014', encoding => encoding,
		samples => 5000, extra => '{"codebook_iterations": 1}')))->'recipe'->'words' FROM scans),
	to_jsonb(words), format('the thesis has %s words for %s', words, encoding))
FROM (VALUES ('bow', 4096), ('vlad', 256), ('fisher', 128)) v (encoding, words);
SELECT is(jsonb_array_length(model_info(stored('thesis'))->'channels'->0->'trace'), 3,
	'the trace has a figure for each iteration');

-- The same rows give the same model
SELECT is((SELECT train_encoder(depth, small() ORDER BY seed DESC, view) FROM scans)::text,
	stored('usual')::text, 'in any order');
SET LOCAL maintenance_work_mem = '1MB';
SELECT is(trained()::text, stored('usual')::text, 'and with any memory');
RESET maintenance_work_mem;
SELECT isnt(trained('{"seed": 1}')::text, stored('usual')::text, 'but not with another seed');
SELECT is(embed(depth, stored('usual')::text::shape_encoder)::text, embed(depth, 'usual')::text,
	'the text form loses nothing') FROM scan;
SELECT is((SELECT train_encoder(NULL::mesh) FROM parts)::text, NULL, 'NULL rows give no encoder');

-- Meshes
SELECT is(shapevec_subject(embed(mesh, 'usual')), 'mesh', 'a mesh has a vector of its own kind')
FROM parts WHERE seed = 1;
SELECT is((SELECT count(*) FROM parts, training_vectors(mesh, 'usual', 7) WHERE seed = 1), 14::bigint,
	'a training vector for each view, and one for its variant');
SELECT is((SELECT shapevec_dims(embed(generate_mesh(1), train_encoder(mesh, small('{"dims": 16}'))))
	FROM parts WHERE seed <= 2), 16, 'two meshes are enough for sixteen dimensions');
SELECT ok(abs(length_of(embed(mesh_from_arrays('{{0,0,0},{1,0,0},{0,1,0}}', '{{1,2,3}}'))) - 1) < 1e-3,
	'a flat mesh has a vector, although some of its views are empty');

-- The built-in encoder
SELECT is(embed(mesh)::text, embed(mesh, builtin_encoder('v1'))::text, 'is the default')
FROM parts WHERE seed = 1;
SELECT results_eq($$
	SELECT (SELECT original.seed FROM parts original
		ORDER BY embed(original.mesh) <=> embed(mesh_transform(copy.mesh, '{{0,3,4},{0,4,-3},{5,0,0}}')) LIMIT 1)
	FROM parts copy WHERE seed <= 2 ORDER BY seed$$, 'VALUES (1), (2)', 'finds a turned and scaled copy');
SELECT throws_ok($$SELECT builtin_encoder('v0')$$, '42704', 'built-in encoder "v0" does not exist');

-- Metric size
CREATE VIEW sizes AS
SELECT small.depth AS small, large.depth AS large
FROM render_views(generate_mesh(1, 'mug'), 1) small,
	render_views(mesh_transform(generate_mesh(1, 'mug'), '{{4,0,0},{0,4,0},{0,0,4}}'), 1) large;
SELECT cmp_ok(embed(small, 'usual') <=> embed(large, 'usual'), '<', 0.01::float8, 'size is ignored') FROM sizes;
SELECT cmp_ok(embed(small, e) <=> embed(large, e), '>', 0.2::float8, 'unless it is asked for')
FROM sizes, trained('{"metric_size": true}') e;
SELECT is(model_info(train_classifier(depth, seed::text, small('{"metric_size": true}')))
	#> '{encoder,recipe,metric_size}', 'true', 'a classifier passes that option on') FROM scans;

SELECT cmp_ok(max(embed(depth) <=> embed(depth_from_array(depth_to_array(depth)))), '<', 0.05::float8,
	'a rendered wheel or tree that lost its camera keeps its gaps')
FROM unnest('{14,29}'::int[]) seed, render_views(generate_mesh(seed), 1, 256, seed);

-- Inspection
SELECT is((SELECT count(*) FROM scan, keypoints(depth, '{"preset": "kayim2014"}')),
	(SELECT count(*) FROM scan, descriptors(depth, '{"preset": "kayim2014"}') WHERE cardinality(descriptor) = 128),
	'each keypoint has a descriptor');
SELECT results_eq($$SELECT count(*) FROM (VALUES (1), (4)) v (octaves), scan,
	keypoints(depth, encoder_options('kayim2014', octaves => octaves)) GROUP BY octaves ORDER BY octaves$$,
	$$SELECT unnest(ARRAY[count(*) FILTER (WHERE scale < 2), count(*)])
	FROM scan, keypoints(depth, '{"preset": "kayim2014"}')$$, 'options may differ from row to row');
SELECT is((SELECT max(cardinality(descriptor)) FROM scan, encoder_descriptors(depth, stored('short'))), 64,
	'an encoder''s descriptors have been through its PCA');
SELECT ok(abs(sum(prior) - 1) < 1e-3, 'priors sum to 1') FROM encoder_codebook(stored('thesis'));

-- Arrays made elsewhere
SELECT is(embed(depth, (SELECT encoder_from_arrays(array_agg(mean), array_agg(variance), array_agg(prior))
		FROM encoder_codebook(stored('thesis'))))::real[],
	embed(depth, 'thesis')::real[], 'a mixture comes back from its rows') FROM scan;
SELECT is(embed(depth, encoder_from_arrays((SELECT array_agg(mean) FROM encoder_codebook(e)),
		axes => (SELECT array_agg(axis) FROM encoder_pca(e)),
		centre => (SELECT centre FROM encoder_pca(e) LIMIT 1)))::real[],
	embed(depth, e)::real[], 'and so do centres with a PCA')
FROM scan, trained('{"preset": "kayim2014", "pca": 9, "encoding": "vlad"}') e;

-- A view with no keypoints
SELECT is(length_of(embed(depth_from_array(array_fill(1::real, '{3,3}')), e)), 0::float8,
	'has a zero vector, whitened or not') FROM unnest(ARRAY[stored('thesis'), stored('short')]) e;

SELECT throws_like(query, '%' || words || '%', words)
FROM (VALUES
	($$SELECT encoder_options(descriptor => 'sift+orb')$$, 'unknown descriptor "orb"'),
	($$SELECT encoder_options(extra => '{"wrods": 3}')$$, 'wrods'),
	($$SELECT encoder_options(words => 0)$$, 'option "words" must be an integer from 1'),
	($$SELECT trained('{"keypoints": "sift", "descriptor": "normals"}')$$, 'has a grid of its own'),
	($$SELECT trained('{"descriptor": "colour"}')$$, 'cannot describe a mesh or depth image'),
	($$SELECT trained('{"words": 2000, "samples": 100}')$$, 'cannot learn 2000 words'),
	($$SELECT trained('{"words": 65536}')$$, 'past the limit of 1048576'),
	($$SELECT trained('{"dims": 100}')$$, 'cannot learn 100 dimensions from 24 usable rows'),
	($$SELECT trained('{"descriptor": "pca-sift", "pca": 129}')$$, 'option "pca" is more than the 128'),
	($$SELECT train_encoder(depth, small(jsonb_build_object('seed', seed))) FROM scans$$, 'the same in every row'),
	($$SELECT embed(depth, 'missing') FROM scan$$, '"missing" does not exist'),
	($$SELECT embed(depth_from_array('{{0,0},{0,0}}'), 'usual')$$, 'depth image is empty'),
	($$SELECT embed(photo_read(thumbnail(generate_mesh(1), 32)))$$, 'not for photos'),
	($$SELECT embed(depth, 'usual') <=> embed(depth, 'thesis') FROM scan$$, 'different encoders'),
	($$SELECT encoder_from_arrays('{{1,2,3}}')$$, '"means" must be 1 by 128'),
	($$SELECT encoder_from_arrays(array_fill(1, '{1,128}'), array_fill(0, '{1,128}'), '{1}')$$, 'not positive'),
	($$SELECT overlay(stored('usual')::text PLACING 'ffff' FROM 3001)::shape_encoder$$, 'does not match its digest')
) v (query, words);

SELECT * FROM finish();
ROLLBACK;
