-- Training and prediction: on plain vectors, then on meshes and their views.
BEGIN;
SELECT no_plan();

-- Class k is near the k-th axis.
CREATE FUNCTION pg_temp.point(class int, n int, dim int DEFAULT 8) RETURNS shapevec LANGUAGE sql
RETURN ARRAY(SELECT (i = class)::int + hashint4(n * 10000 + i) / 2e9 / sqrt(dim) / 2
	FROM generate_series(1, dim) i)::real[]::shapevec;
CREATE TEMP TABLE points AS
SELECT n, 'class ' || n % 4 + 1 AS label, pg_temp.point(n % 4 + 1, n) vec
FROM generate_series(1, 120) n;
INSERT INTO shape_classifiers (name, classifier)
SELECT 'points', train_classifier(vec, label) FROM points WHERE n <= 80;
CREATE TEMP VIEW model AS SELECT classifier FROM shape_classifiers WHERE name = 'points';

SELECT is(accuracy(label, predict(vec, 'points')), 1::float8, 'by name') FROM points WHERE n > 80;
SELECT is(accuracy(label, best_label(scores(input => vec, model => classifier))), 1::float8,
	'by value') FROM points, model WHERE n > 80;
SELECT is(classify(vec, 'points', 'vote'), label, 'classify ' || label) FROM points GROUP BY label;
SELECT is(classifier::text::shape_classifier::text, classifier::text, 'text I/O') FROM model;
SELECT is(provolatile::text, CASE WHEN 'shape_classifier'::regtype = ANY (proargtypes)
	THEN 'i' ELSE 's' END, 'volatility of ' || oid::regprocedure)
FROM pg_proc WHERE proname IN ('predict', 'scores', 'classify_add');

SELECT is(model_info('points') -> 'examples',
	'{"class 1": 20, "class 2": 20, "class 3": 20, "class 4": 20}', 'model_info');
SELECT cmp_ok((model_info(classifier) -> 'duality_gaps' -> -1)::real, '<=', 0.01::real, 'converged')
FROM model;
SELECT is(predict(vec, 'points'), (
	SELECT label FROM classifier_weights('points')
	ORDER BY bias + (SELECT sum(w * x) FROM unnest(weights, vec::real[]) t (w, x)) DESC LIMIT 1
), 'the weights give the same label')
FROM (SELECT pg_temp.point(0, n) vec FROM generate_series(1, 5) n) noise;

SELECT is(train_classifier(vec, label, options, (n / 8)::text ORDER BY n)::text,
	train_classifier(vec, label, options, (n / 8)::text ORDER BY hashint4(n))::text,
	'row order does not matter: ' || options::text)
FROM points, unnest(ARRAY['{}', classifier_options(multiclass => 'ovo', seed => 3)]) options
GROUP BY options;

CREATE TEMP TABLE wide AS
SELECT (n % 9)::text label, pg_temp.point(n % 9 + 1, n, 2000) vec FROM generate_series(1, 300) n;
CREATE TEMP TABLE ample AS SELECT train_classifier(vec, label)::text FROM wide;
CREATE TEMP TABLE long AS
SELECT (n % 3)::text label, pg_temp.point(n % 3 + 1, n, 100) vec FROM generate_series(1, 3000) n;
CREATE TEMP TABLE ample_long AS SELECT train_classifier(vec, label)::text FROM long;
SET LOCAL maintenance_work_mem = '2MB';
SELECT results_eq('SELECT train_classifier(vec, label)::text FROM long', 'TABLE ample_long',
	'memory does not matter to many short rows');
SELECT results_eq('SELECT train_classifier(vec, label)::text FROM wide', 'TABLE ample',
	'memory does not matter');
SELECT results_eq(
	$$SELECT DISTINCT c::text FROM generate_series(1, 2) g,
		LATERAL (SELECT train_classifier(vec, label) c FROM wide WHERE g > 0 GROUP BY label IS NULL) t$$,
	'TABLE ample', 'one group after another');
SELECT is_empty($$ SELECT * FROM pg_ls_tmpdir() WHERE name LIKE 'pgsql_tmp' || pg_backend_pid() || '.%' $$,
	'no temporary file is left');
SELECT throws_like('SELECT train_classifier(vec, md5(vec::text)) FROM wide',
	'training on 300 examples of 300 labels needs at least % MB, and maintenance_work_mem is 2 MB');
RESET maintenance_work_mem;

CREATE TEMP TABLE odd (n, label) AS VALUES (1, ''), (2, '"'), (3, E'two\nlines'), (4, 'çay 杯'),
	(5, repeat('long', 2500)), (6, 'NULL'), (7, '\');
INSERT INTO shape_classifiers (name, classifier)
SELECT 'odd', train_classifier(pg_temp.point(n, n), label) FROM odd;
SELECT is(accuracy(label, best_label(scores(pg_temp.point(n, n + 10), 'odd')::text::shape_scores)),
	1::float8, 'odd labels, with one example each') FROM odd;
SELECT cmp_ok(probability, '>', 0.5::real, 'and a clear winner')
FROM ranking(scores(pg_temp.point(1, 11), 'odd')) LIMIT 1;

SELECT ok(avg(familiarity(scores(vec, 'points'))) > 0.8
	AND familiarity(scores(pg_temp.point(7, 1), 'points')) < 0.1
	AND familiarity(scores('[9,0,0,0,0,0,0,0]'::shapevec, 'points')) < 0.1,
	'familiarity is low off to the side, and far out on the side of a class') FROM points WHERE n > 80;
SELECT ok(familiarity(scores(pg_temp.point(1, 11), 'odd')) > 0.5
	AND familiarity(scores(pg_temp.point(8, 11), 'odd')) < 0.5, 'also with one example of each class');
SELECT ok(avg(familiarity(scores(vec, classifier))) > 0.5
	AND familiarity(scores(pg_temp.point(7, 1), min(classifier::text)::shape_classifier)) < 0.5,
	'and with two classes, by ' || method)
FROM unnest('{svm,kernel-svm,knn,svm-knn,mlp}'::text[]) method,
	LATERAL (SELECT train_classifier(vec, label, classifier_options(method => method)) classifier
		FROM points WHERE n <= 80 AND n % 4 < 2) model, points
WHERE n > 80 AND n % 4 < 2 GROUP BY method;

-- Zeros from an encoder stand for a view in which it found nothing.
CREATE FUNCTION pg_temp.encoded(vec shapevec) RETURNS shapevec LANGUAGE sql
RETURN ('view:00000000000000aa:half' || translate(vec::real[]::text, '{}', '[]'))::shapevec;
CREATE TEMP TABLE encoded AS SELECT label, pg_temp.encoded(vec) vec FROM points;
CREATE TEMP VIEW blank AS SELECT pg_temp.encoded(array_fill(0::real, '{8}')::shapevec) vec;
INSERT INTO shape_classifiers (name, classifier) SELECT 'encoded', train_classifier(vec, label) FROM encoded;
SELECT results_eq($$SELECT predict(vec, 'encoded'), familiarity(scores(vec, 'encoded')) FROM blank$$,
	'VALUES (NULL, 0::real)', 'a blank vector has no label');
SELECT is(train_classifier(vec, label)::text, (SELECT classifier::text FROM shape_classifiers WHERE name = 'encoded'),
	'training skips blank vectors and NULLs')
FROM (SELECT vec, label FROM encoded UNION ALL SELECT vec, 'class 1' FROM blank
	UNION ALL VALUES (NULL, 'other'), (pg_temp.encoded(pg_temp.point(1, 1)), NULL)) mixed;
SELECT results_eq($$
	SELECT * FROM ranking(scores(pg_temp.encoded(pg_temp.point(2, 1)), (SELECT train_classifier(vec, label) FROM
		(SELECT vec, label FROM encoded UNION ALL SELECT vec, 'a blank' FROM blank) mixed))) OFFSET 4
$$, $$VALUES ('a blank', 0::real)$$, 'a label with only blank vectors is never chosen');
SELECT ok(train_classifier(vec, label) IS NULL AND classify(vec, 'points') IS NULL, 'empty groups')
FROM points WHERE n < 0;

SELECT is((SELECT predict(pg_temp.point(1, 1), train_classifier(vec, label, options::jsonb)) FROM points),
	'class 1', 'at the end of a range: ' || options::text)
FROM unnest(ARRAY['{"c": 1e-6}', '{"c": 1e6}', '{"bias_multiplier": 0}', '{"max_passes": 1}',
	'{"bias_multiplier": 1000, "c": 1e6}', '{"epsilon": 1}', '{"epsilon": 1e-6}',
	'{"seed": -2147483648}']) options;

SELECT throws_like('SELECT ' || query || ' FROM points', message, query)
FROM (VALUES
	($$train_classifier(vec, 'mug')$$, 'cannot train on only one class, "mug"'),
	($$train_classifier(vec, repeat(label, 2000))$$, 'a label of 14000 bytes is past%'),
	($$train_classifier(vec, label, '{"cost": 1}')$$, 'unknown option "cost"'),
	($$train_classifier(vec, label, '{"method": "tree"}')$$, 'unknown method "tree"'),
	($$train_classifier(vec, label, '{"encoder": "none"}')$$, 'encoder "none" does not exist'),
	($$train_classifier(vec, label, '{"words": 8}')$$, 'option "words" cannot change%'),
	($$train_classifier(vec, label, classifier_options(c => n))$$, 'options must be the same%'),
	($$train_classifier(pg_temp.point(1, n, 7 + n % 2), label)$$, '%different lengths%'),
	($$train_classifier(ARRAY[n * 1e30]::real[]::shapevec, label, '{"scaling": "none"}')$$, '%whose length is over%'),
	($$train_classifier(pg_temp.encoded('[0]'), label)$$, 'fewer than two labels have%'),
	($$train_classifier(vec, label) OVER ()$$, '%does not support use as a window function'),
	($$predict(vec)$$, 'classifier "default" does not exist'),
	($$classify(vec, 'none')$$, 'classifier "none" does not exist'),
	($$predict('[1,2]'::shapevec, 'points')$$, '%different lengths%'),
	($$predict(generate_mesh(1), 'points')$$, '%has no encoder%')
) cases (query, message);

CREATE TEMP TABLE parts AS
SELECT seed, label, generate_mesh(seed, label) mesh
FROM unnest('{mug,airplane,gear}'::text[]) label, generate_series(1, 6) seed;
CREATE TEMP TABLE scans AS
SELECT seed, label, depth FROM parts, render_views(mesh, views => 6, seed => 9) WHERE seed > 4;
CREATE TEMP VIEW small AS SELECT encoder_options(words => 4, views => 12, samples => 3000) options;
INSERT INTO shape_classifiers (name, classifier)
SELECT 'default', train_classifier(mesh, label, options) FROM parts, small WHERE seed <= 4;
INSERT INTO shape_encoders (name, encoder)
SELECT 'own', classifier_encoder('default');

SELECT is(classify(depth), label, 'views of an unseen ' || label) FROM scans GROUP BY label, seed;
SELECT is(accuracy(label, predict(mesh)), 1::float8, 'unseen meshes') FROM parts WHERE seed > 4;
SELECT is(scores(embed(depth, 'own'))::text, scores(depth)::text, 'a view and its vector agree')
FROM scans LIMIT 1;
SELECT is(train_encoder(mesh, options)::text, (SELECT encoder::text FROM shape_encoders),
	'encoder options are passed on') FROM parts, small WHERE seed <= 4;

INSERT INTO shape_classifiers (name, classifier)
SELECT 'views', train_classifier(embed(depth, 'own'), label, NULL, label || seed) FROM scans
UNION ALL SELECT 'meshes', train_classifier(embed(mesh, 'own'), label) FROM parts
UNION ALL SELECT 'named', train_classifier(depth, label, '{"encoder": "own", "words": 4}') FROM scans;
SELECT is(accuracy(label, predict(mesh, name)), 1::float8, name || ' has found its encoder')
FROM parts, unnest('{views,meshes,named}'::text[]) name WHERE seed > 4 GROUP BY name;

INSERT INTO shape_classifiers (name, classifier)
SELECT 'built in', train_classifier(embed(mesh), label) FROM parts WHERE seed <= 2;
SELECT is(accuracy(label, predict(mesh, 'built in')), 1::float8, 'the built-in encoder is found too')
FROM parts WHERE seed = 5;

INSERT INTO shape_encoders (name, encoder)
SELECT 'other', train_encoder(depth, options || '{"seed": 1}') FROM scans, small;
SELECT throws_like('SELECT ' || query || ' FROM scans', message, query)
FROM (VALUES
	($$predict(embed(depth, 'other'))$$, '%vectors from its own encoder%'),
	($$predict(depth, 'meshes')$$, '%trained on the vectors of whole meshes%'),
	($$predict(pool(embed(depth, 'own')), 'views')$$, '%trained on single views%'),
	($$train_classifier(embed(depth, CASE seed WHEN 5 THEN 'own' ELSE 'other' END), label)$$,
		'%different encoders%'),
	($$train_classifier(embed(depth, 'own'), label, '{"encoder": "other"}')$$, '%are not from%'),
	($$train_classifier(depth, label, '{"encoder": "own", "words": 5}')$$, '%cannot change%')
) cases (query, message);

-- Enough meshes for a second head.
CREATE TEMP TABLE catalog AS
SELECT seed, label, generate_mesh(seed, label) mesh
FROM unnest('{chair,table,car}'::text[]) label, generate_series(1, 24) seed;
INSERT INTO shape_classifiers (name, classifier)
SELECT 'catalog', train_classifier(mesh, label, '{"encoder": "own", "views": 4}') FROM catalog
WHERE seed <= 20;
SELECT is(model_info('catalog') -> 'heads', '3', 'many meshes get a mesh head and a geometry head');
SELECT is(accuracy(label, predict(mesh, 'catalog')), 1::float8, 'and are recognised with it')
FROM catalog WHERE seed > 20;
SELECT cmp_ok(avg(familiarity(scores(mesh, 'catalog'))), '>', 0.1 + (
	SELECT avg(familiarity(scores(generate_mesh(1, family), 'catalog')))
	FROM unnest('{sphere,torus,mug,gear,tree}'::text[]) family
), 'known kinds are more familiar than others') FROM catalog WHERE seed > 20;
SELECT is(model_info('own'), (SELECT model_info('default') -> 'encoder'), 'an encoder by name');
SELECT throws_like($$SELECT model_info('none')$$, 'no classifier, encoder or locator is named "none"');
INSERT INTO shape_locators SELECT 'mugs', train_locator(generate_mesh(1, 'mug'), 'mug', '{"unit": "dm"}');
SELECT is(model_info('mugs') -> 'labels', '["mug"]', 'model_info finds a locator by its name');

SELECT finish();
ROLLBACK;
