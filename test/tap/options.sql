-- Every option of encoders and classifiers changes the result, or is refused where it cannot.
-- model_options() lists them from the code, so a new option or method fails until it has a case.
BEGIN;
SET LOCAL client_min_messages = warning;
SELECT no_plan();

CREATE TABLE parts AS
SELECT label, mesh_with_unit(generate_mesh(seed, label), 'inch') AS mesh
FROM unnest('{mug,chair}'::text[]) label, generate_series(1, 2) seed;
CREATE TABLE photos AS SELECT label, photo_read(thumbnail(mesh, 80)) AS photo FROM parts;
CREATE TABLE oblong AS
SELECT photo_read('P5 90 60 255 '::bytea || string_agg(set_byte('\x00', 0,
	(127 + 60 * sin(x * x / 190.0) * cos(y / 4.0) + 60 * sin(x * y / 230.0))::int), '' ORDER BY y, x)) AS photo
FROM generate_series(1, 90) x, generate_series(1, 60) y;
CREATE TABLE scans AS
SELECT label, depth_from_array(array_agg(line ORDER BY y), fx => 200, fy => 200, cx => 20, cy => 20) AS depth
FROM (SELECT width::text AS label, y, array_agg(CASE WHEN abs(x - 20) < width AND abs(y - 20) < 15
		THEN 1 + (x - 20) ^ 2 / 4000 ELSE 0 END ORDER BY x) AS line
	FROM unnest('{8,16}'::int[]) width, generate_series(0, 40) y, generate_series(0, 40) x GROUP BY width, y) lines
GROUP BY label;

-- Three classes that overlap, so that no method's choices are beside the point.
CREATE TABLE points AS
SELECT (n % 3)::text AS label, ARRAY[n % 3 + hashint4(n) / 2e9, n % 3 / 2 + hashint4(n + 999) / 1e9]::shapevec AS vec
FROM generate_series(1, 90) n;
INSERT INTO shape_encoders (name, encoder)
SELECT 'tiny', train_encoder(mesh, '{"words": 2, "views": 2, "samples": 300, "size": 33, "resolution": 48}') FROM parts;

-- What a model with these options answers, or 'refused'. Its digest would differ in any case.
CREATE FUNCTION outcome(task text, options jsonb) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
	RETURN CASE task
		WHEN 'encode meshes' THEN (SELECT embed((SELECT mesh FROM parts LIMIT 1),
			train_encoder(mesh, options))::real[]::text FROM parts)
		WHEN 'encode views' THEN (SELECT embed_views((SELECT mesh FROM parts LIMIT 1),
			train_encoder(mesh, options))::real[]::text FROM parts)
		WHEN 'encode photos' THEN (SELECT embed((TABLE oblong), train_encoder(photo, options))::real[]::text
			FROM (SELECT photo FROM photos UNION ALL TABLE oblong) pictures)
		WHEN 'classify meshes' THEN (SELECT scores(generate_mesh(9, 'mug'), train_classifier(mesh, label, options))::text FROM parts)
		WHEN 'classify scans' THEN (SELECT scores(generate_mesh(9, 'mug'), train_classifier(depth, label, options))::text FROM scans)
		WHEN 'classify crops' THEN (SELECT scores((SELECT depth FROM scans LIMIT 1), train_classifier(depth, label, options))::text FROM scans)
		WHEN 'classify points' THEN (SELECT scores('[1.2,0.4]'::shapevec, train_classifier(vec, label, options))::text FROM points)
	END;
EXCEPTION WHEN invalid_parameter_value OR datatype_mismatch THEN
	RETURN 'refused';
END
$$;

-- A value for each option, which no set-up below has already.
CREATE TABLE changes (option text PRIMARY KEY, value jsonb);
INSERT INTO changes SELECT * FROM jsonb_each('{
	"preset": "muralidharan2012", "keypoints": "surf", "descriptor": "hu", "encoding": "vlad", "size": 41,
	"pca": 3, "position": 2, "dims": 3, "whitening": 0.1, "samples": 150, "seed": 5,
	"frame": "silhouette", "upright": true, "up": "z", "views": 3, "layout": "ring", "resolution": 56,
	"variants": 2, "noise": 0.01, "generated_shapes": 6, "inside": 0.5, "view_pairs": 128, "pairs": 0.2, "metric_size": true, "convert_units": false,
	"stretch": null, "edges": 0.6, "canny_sigma": 3, "canny_low": 0.0001, "canny_high": 0.2,
	"step": 7, "octaves": 1, "first_octave": -1, "levels": 5, "initial_scale": 1.2, "contrast": 0.03,
	"edge_ratio": 3, "orientation_peak": 0.5, "hessian_threshold": 0.00001, "quality": 0.3,
	"blob_threshold": 0.001, "point": "strongest", "patch": 0.5,
	"wide_blur": 2, "pattern_scale": 1, "cell": 5, "scales": 1, "fold": null, "colour_step": 5,
	"words": 3, "codebook_iterations": 1, "codebook_tolerance": 1, "covariance_bound": 0.5,
	"method": "knn", "encoder": "tiny", "training_views": 4, "scan_parts": 3, "confirm": null, "scaling": "none",
	"multiclass": null, "c": 0.05, "bias_multiplier": 0, "epsilon": 0.9, "max_passes": 2,
	"mesh_head": true, "mesh_head_c": 0.01, "geometry_head": false, "sigma": 0.1, "metric": null, "k": 2,
	"hidden": 5, "epochs": 3, "learning_rate": 0.01, "momentum": 0.5, "weight_decay": 0.05}');

-- Options whose default differs between set-ups get both of their values.
CREATE FUNCTION values_of(option text, value jsonb) RETURNS jsonb[] RETURN CASE
	WHEN value <> 'null' THEN ARRAY[value]
	WHEN option = 'multiclass' THEN '{\"ova\",\"ovo\"}'
	WHEN option = 'metric' THEN '{\"euclidean\",\"learned\"}'
	ELSE '{true,false}' END;

-- A set-up for each method, and for each option that needs another. A thorough one meets every option.
CREATE TABLE setups (task text, options jsonb, thorough boolean DEFAULT false, usual text);
\set small '"words": 2, "samples": 400, "codebook_tolerance": 0, "codebook_iterations": 4'
\set mesh :small ', "views": 2, "resolution": 64'
INSERT INTO setups (task, options, thorough)
SELECT task, ('{' || options || '}')::jsonb, thorough FROM (VALUES
	('encode meshes', :'mesh' || ', "size": 33', true),
	('encode meshes', :'mesh' || ', "preset": "kayim2014", "upright": false', true),
	('encode photos', :'small' || ', "size": 49', true),
	('encode photos', '"preset": "muralidharan2012", "pca": 4', false),
	('encode photos', :'small' || ', "size": 49, "descriptor": "hu", "encoding": "vlad", "words": 1', false),
	('encode photos', :'small' || ', "size": 49, "edges": 0.3', false),
	('encode meshes', :'mesh' || ', "size": 33, "upright": true, "descriptor": "upright-normals", "dims": 2, "metric_size": true', false),
	('encode photos', :'small' || ', "size": 0, "keypoints": "sift", "descriptor": "brisk", "encoding": "vlad"', false),
	('encode photos', :'small' || ', "size": 0, "keypoints": "surf", "descriptor": "sift", "hessian_threshold": 0.0001', false),
	('encode photos', :'small' || ', "size": 0, "keypoints": "brisk", "descriptor": "freak", "contrast": 0.08, "quality": 0, "samples": 100', false),
	('encode photos', :'small' || ', "size": 0, "keypoints": "hessian-laplace", "descriptor": "pca-sift"', false),
	('encode photos', :'small' || ', "size": 49, "descriptor": "sift", "encoding": "bow", "words": 40', false),
	('encode views', :'mesh' || ', "size": 33, "dims": 2, "view_pairs": 130', false),
	('classify meshes', :'mesh' || ', "size": 33, "mesh_head": false', false),
	('classify meshes', '"encoder": "tiny", "training_views": 2, "mesh_head": true', false),
	('classify scans', '"encoder": "tiny"', false),
	('classify crops', '"encoder": "tiny"', false),
	('classify meshes', '"views": 2', false),
	('classify points', '"method": "svm"', true),
	('classify points', '"method": "kernel-svm", "scaling": "columns"', true),
	('classify points', '"method": "knn", "scaling": "columns"', true),
	('classify points', '"method": "svm-knn", "scaling": "columns"', true),
	('classify points', '"method": "mlp", "scaling": "columns", "hidden": 8', true)
) v (task, options, thorough);
UPDATE setups SET usual = outcome(task, options);
SELECT is_empty($$SELECT task, options FROM setups WHERE usual = 'refused'$$, 'every set-up trains');

CREATE FUNCTION effect(setup setups, change changes) RETURNS text LANGUAGE sql RETURN (
	SELECT CASE WHEN bool_and(result = 'refused') THEN 'refused'
		WHEN bool_or(result NOT IN (setup.usual, 'refused')) THEN 'changes' ELSE 'ignored' END
	FROM unnest(values_of(change.option, change.value)) value,
		outcome(setup.task, setup.options || jsonb_build_object(change.option, value)) result);

SELECT set_eq('SELECT option FROM changes', 'SELECT option FROM model_options()', 'every option has a value to try');

-- The default recipes choose their methods without naming them.
CREATE FUNCTION uses(setup setups, chosen_by text, method text) RETURNS boolean RETURN
	method = ANY (string_to_array(coalesce(setup.options ->> chosen_by, CASE
		WHEN chosen_by = 'method' THEN 'svm'
		WHEN setup.options ->> 'preset' = 'muralidharan2012' THEN ''
		WHEN chosen_by = 'keypoints' THEN 'dense'
		WHEN chosen_by = 'encoding' THEN 'fisher'
		WHEN setup.options ? 'preset' THEN 'sift'
		WHEN setup.task = 'encode photos' THEN 'rootsift+colour' ELSE 'normals+rootsift' END), '+'));

SELECT ok(EXISTS (
		SELECT FROM (SELECT setup FROM setups setup
			WHERE (task LIKE 'encode%') = (model = 'encoder') AND (chosen_by IS NULL OR uses(setup, chosen_by, method))
			OFFSET 0) fitting
		WHERE effect(setup, change) = 'changes'),
	concat_ws(' ', model, 'option', option, 'of ' || chosen_by, method, 'changes the result'))
FROM model_options() LEFT JOIN changes change USING (option);

SELECT is_empty(format($$SELECT option FROM setups setup, changes change
		WHERE options = %L AND task = %L AND setup.options -> option IS DISTINCT FROM value AND effect(setup, change) = 'ignored'$$,
		options, task),
	format('no option is ignored: %s with %s', task, options))
FROM setups WHERE thorough;

SELECT throws_ok(format('SELECT %s FROM %s', call, source), '22023', message, call)
FROM (VALUES
	($$keypoints(mesh, '{"step": 2}')$$, 'parts', 'step'),
	($$keypoints(mesh, '{"octaves": 2}')$$, 'parts', 'octaves'),
	($$keypoints(mesh, '{"descriptor": "sift", "orientation_peak": 0.6}')$$, 'parts', 'orientation_peak'),
	($$keypoints(photo, '{"preset": "muralidharan2012", "orientation_peak": 0.6}')$$, 'photos', 'orientation_peak'),
	($$keypoints(photo, '{"preset": "muralidharan2012", "descriptor": "hu", "patch": 2}')$$, 'photos', 'patch'),
	($$keypoints(photo, '{"size": 0, "stretch": true}')$$, 'photos', 'stretch'),
	($$keypoints(mesh, '{"descriptor": "upright-normals", "position": 0, "fold": true}')$$, 'parts', 'fold'),
	($$train_classifier(mesh, label, '{"up": "z"}')$$, 'parts', 'up'),
	($$train_classifier(mesh, label, '{"mesh_head_c": 1}')$$, 'parts', 'mesh_head_c'),
	($$train_classifier(mesh, label, '{"geometry_head": true}')$$, 'parts', 'geometry_head'),
	($$train_classifier(mesh, label, '{"scaling": "columns"}')$$, 'parts', 'scaling'),
	($$train_classifier(mesh, label, '{"scan_parts": 2}')$$, 'parts', 'scan_parts'),
	($$train_classifier(photo, label, '{"views": 2}')$$, 'photos', 'views'),
	($$train_classifier(vec, label, '{"k": 2}')$$, 'points', 'k'),
	($$classifier_options('mlp', c => 2)$$, 'points', 'c')
) cases (call, source, option), format('option "%s" would have no effect', option) message;

-- Each method has its own range.
SELECT is(classifier_options('svm-knn', c => 0), '{"method": "svm-knn", "c": 0}', 'svm-knn chooses a c of 0 itself');
SELECT throws_like($$SELECT classifier_options('svm', c => 0)$$, '%from 1e-06 to%', 'and svm does not');
SELECT throws_like($$SELECT classifier_options('svm-knn', k => 600)$$, '%from 1 to 512%', 'svm-knn has a limit on k');
SELECT is(classifier_options(k => 600) || '{"method": "knn"}', classifier_options('knn', k => 600),
	'which is not that of knn, even if the method is added later');

SELECT is(train_encoder(mesh, model_info('tiny') -> 'recipe')::text, (SELECT encoder::text FROM shape_encoders),
	'the recipe that model_info shows makes the encoder again') FROM parts;
SELECT is(train_classifier(vec, label, (SELECT model_info(train_classifier(vec, label)) -> 'options' FROM points))::text,
	train_classifier(vec, label)::text, 'and so do the options of a classifier') FROM points;

SELECT finish();
ROLLBACK;
