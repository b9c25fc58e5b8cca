-- Other programs rely on these names, and on the order of the arguments. Each call is made by
-- position and by name.
BEGIN;
SELECT plan(51);

CREATE TEMP TABLE inputs AS
SELECT row_number() OVER ()::int AS id, label, mesh, depth, embed(depth) AS vec,
	photo_read(thumbnail(depth, 32)) AS photo, mesh_write(mesh, 'stl') AS stl,
	depth_write(depth, 'png') AS png, thumbnail(mesh, 8) AS picture
FROM unnest('{box,torus}'::text[]) label, generate_mesh(1, label) mesh, render_views(mesh, 3, 48);

\set small '{"words": 2, "pca": 4, "views": 2, "samples": 300}'
INSERT INTO shape_encoders (name, encoder)
SELECT 'depth', train_encoder(depth, :'small') FROM inputs UNION ALL
SELECT 'photo', train_encoder(photo, :'small'::jsonb - 'views') FROM inputs;
INSERT INTO shape_classifiers (name, classifier)
SELECT 'default', train_classifier(vec, label) FROM inputs UNION ALL
SELECT 'photo', train_classifier(photo, label, classifier_options(encoder => 'photo')) FROM inputs;

CREATE TEMP VIEW arguments AS
SELECT *, scores(vec) AS s,
	mesh_from_arrays('{{0,0,0},{0,0,3},{0,2,0},{0,2,3},{1,0,0},{1,0,3},{1,2,0},{1,2,3}}',
		'{{1,2,4,3},{5,7,8,6},{1,5,6,2},{3,4,8,7},{1,3,7,5},{2,6,8,4}}') AS brick,
	(SELECT encoder FROM shape_encoders WHERE name = 'depth'),
	(SELECT classifier FROM shape_classifiers WHERE name = 'default'),
	(SELECT depth_from_array(array_agg(distances ORDER BY y), fx => 200)
	 FROM (SELECT y, array_agg(CASE WHEN x / 20 = 2 AND y / 20 = 2 THEN 0.9 ELSE 1 END ORDER BY x)
		   FROM generate_series(0, 99) y, generate_series(0, 99) x GROUP BY y) rows (y, distances)) AS scene
FROM inputs;

CREATE FUNCTION pg_temp.result(call text, OUT digest text) LANGUAGE plpgsql AS $$
BEGIN
	EXECUTE format('SELECT md5(string_agg(r::text, '' '')) FROM (SELECT %s AS r FROM arguments WHERE id = 1) rows',
		call) INTO digest;
END $$;

-- The names are dropped to give the call by position.
SELECT ok(pg_temp.result(call) = pg_temp.result(regexp_replace(call, '\w+ => ', '', 'g')), call)
FROM regexp_split_to_table($$mesh_read(data => stl, format => 'part.stl')
	mesh_try_read(data => stl, format => 'stl')
	mesh_write(mesh => mesh, format => 'obj')
	mesh_transform(mesh => mesh, matrix => '{{0,1,0},{1,0,0},{0,0,2}}')
	depth_read(data => png, format => 'png', scale => 500, fx => 50, fy => 60, cx => 20, cy => 21, mask => png)
	depth_write(depth, format => 'npy')
	depth_from_array(depth_to_array(depth), scale => 2)
	depth_objects(scene, min_height => 0.05)
	photo_read(data => picture)
	render_views(mesh => mesh, views => 2, size => 16, seed => 3, roll => 'random', up => 'z', layout => 'ring')
	thumbnail(mesh, size => 8)
	thumbnail(depth, size => 8)
	keypoints(input => depth, options => '{"views": 1}')
	keypoints(input => photo, options => '{"size": 32}')
	descriptors(input => mesh, options => '{"views": 1, "size": 33}')
	encoder_options(preset => 'kayim2014', keypoints => 'sift', descriptor => 'freak', encoding => 'vlad', words => 2, pca => 3, dims => 4, views => 5, upright => true, seed => 6::bigint)
	classifier_options(method => 'svm', multiclass => 'ovo', encoder => 'depth', c => 2)
	classifier_options(method => 'svm-knn', multiclass => NULL, encoder => 'depth', c => 2, k => 3, views => 4, upright => true, up => 'z', seed => 5::bigint)
	builtin_encoder(name => 'v1')
	embed(input => depth, model => 'depth')
	embed(input => photo, model => 'photo')
	embed(input => mesh, model => encoder)
	predict(input => depth, model => 'default')
	predict(input => photo, model => 'photo')
	predict(input => vec, model => classifier)
	scores(input => mesh, model => classifier)
	scores(input => vec, model => 'default')$$, '\n\t') call;

CREATE FUNCTION pg_temp.holds(claim text, OUT holds boolean) LANGUAGE plpgsql AS $$
BEGIN
	EXECUTE format('SELECT %s FROM arguments WHERE id = 1', claim) INTO STRICT holds;
END $$;

-- The other calls, and the names of their columns. Row 1 is a view of the box, and "brick" measures
-- 1 by 2 by 3.
SELECT ok(pg_temp.holds(claim), claim)
FROM regexp_split_to_table($$(mesh_try_read(stl)).mesh = mesh_read(stl) AND (mesh_try_read(stl)).error IS NULL
	(mesh_try_read('x')).mesh IS NULL AND (mesh_try_read('x')).error LIKE '%format%'
	(mesh_triangles(brick), mesh_area(brick), mesh_volume(brick)) = (12, 22, 6) AND mesh_unit(brick) IS NULL
	mesh_bounds(brick)::text = '{0,0,0,1,2,3}'
	(SELECT deviation < 1e-4 AND abs(scale - 1) < 1e-4 AND NOT mirrored FROM mesh_compare(brick, brick))
	(SELECT object = 1 AND depth_pixels(crop) = 400 AND box = '{40,40,60,60}' AND abs(centre[3] - 0.95) < 0.001 AND abs(extent[3] - 0.1) < 0.001 FROM depth_objects(scene))
	(SELECT array_agg(r.view) = '{1,2}' AND every(depth_width(r.depth) = 8) FROM render_views(mesh, 2, layout => 'icosahedron', size => 8) r)
	(SELECT array_agg((x, y)) FROM keypoints(depth)) = (SELECT array_agg((x, y)) FROM descriptors(depth))
	(SELECT array_agg(r.label) = '{box,torus}' AND abs(sum(probability) - 1) < 1e-5 FROM ranking(s) r)
	(best_label(s), predict(depth)) = ('box', 'box') AND familiarity(s) BETWEEN 0.01 AND 1
	embed(mesh) = embed(mesh, builtin_encoder()) AND shapevec_subject(embed(mesh)) = 'mesh'
	('[3,0]'::shapevec <=> '[0,4]', '[3,0]'::shapevec <-> '[0,4]') = (1, 5)
	vec::real[]::shapevec = vec::float8[]::shapevec AND vec::real[]::shapevec::real[] = vec::real[]
	(model_info(encoder), model_info(classifier)) = (model_info('depth'), model_info('default'))
	model_info(train_encoder(mesh, encoder_options(words => 2, pca => 4, views => 2))) -> 'recipe' @> '{"words": 2, "pca": 4}'
	(classify(mesh), classify(depth, classifier), classify(photo, 'photo', 'vote'), classify(vec, classifier, 'max')) = ('box', 'box', 'box', 'box')
	best_label(pool(s)) = 'box' AND pool(s) = pool(s, 'average') AND shapevec_subject(pool(vec)) = 'mesh'
	(accuracy(label, label), accuracy(label, 'torus')) = (1, 0) AND confusion(label, label) = '1 NULL 1 box 1 .'$$, '\n\t') claim;

SELECT is(predict((SELECT depth FROM inputs WHERE id = 1),
	train_classifier(depth, label, classifier_options(encoder => 'depth'), id::text)), 'box',
	'train_classifier with all its arguments')
FROM inputs;
SELECT results_eq($$SELECT (r).nn, (r).first_tier, (r).second_tier, (r).e_measure > 0, (r).dcg, (r).map
	FROM (SELECT retrieval(q.id, q.label, c.id, c.label, (q.label <> c.label)::int) r FROM inputs q, inputs c) m$$,
	'VALUES (1::float8, 1::float8, 1::float8, true, 1::float8, 1::float8)', 'the fields of retrieval');

PREPARE untyped AS SELECT predict($1), classify($1), embed($1);
SELECT is((SELECT parameter_types::text FROM pg_prepared_statements WHERE name = 'untyped'),
	'{depth_image}', 'an untyped parameter is a depth image');

SELECT is(model_info('v1'), model_info(builtin_encoder('v1')), 'model_info knows the built-in encoder');
SELECT throws_ok($$SELECT encoder_from_arrays('{}')$$, '22023', 'means must not be empty');
SELECT throws_like($$SET pgshape.model_cache = '1GB'$$, 'invalid configuration parameter name%');

SELECT finish();
ROLLBACK;
