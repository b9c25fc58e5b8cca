-- Vectors that no encoder made come at any scale and offset, and zeros are a point like any other.
BEGIN;
SET LOCAL client_min_messages = warning;
SELECT no_plan();

-- x parts the classes with a gap of 0.2, and y is noise.
CREATE TABLE points AS
SELECT n, (n % 2)::text AS label, n % 2 + (n * 37 % 80) / 100. AS x, (n * 53 % 100) / 100. AS y
FROM generate_series(1, 400) n;
CREATE TABLE methods AS
SELECT unnest(string_to_array(allowed, '|')) AS method FROM model_options() WHERE option = 'method';
CREATE TABLE placed AS
SELECT name, n, label, ARRAY[a, b]::real[]::shapevec AS vec FROM points, LATERAL (VALUES
	('as they are', x, y), ('small', x / 1e3, y / 1e3), ('large', x * 1e4, y * 1e4),
	('tiny', x / 1e30, y / 1e30), ('huge', x * 1e30, y * 1e30), ('far off', x + 1e5, y - 1e4),
	('a narrow column', x / 1e3, y * 1e4), ('a slightly narrow one', x / 20, y), ('a wide column', x * 1e4, y / 1e3),
	('a constant column', x, 1e6), ('bunched at length 1', sin(x / 500), cos(x / 500)),
	('an outlier', CASE n WHEN 1 THEN 1e5 ELSE x END, y),
	('9999 for missing numbers', CASE WHEN n % 31 = 0 AND n < 200 THEN 9999 ELSE x END, CASE n WHEN 8 THEN -9999 ELSE y END),
	('the largest float for one', CASE n WHEN 2 THEN -3.4e38 ELSE x END, CASE n WHEN 5 THEN 3.4e38 ELSE y END),
	('an outlier in a narrow column', CASE n WHEN 3 THEN 1e9 ELSE x / 1e3 + 5 END, y),
	('a row of zeros far off', (x + 1e4) * sign(abs(n - 4)), (y + 1e4) * sign(abs(n - 4)))
) v (name, a, b);
CREATE TABLE models AS
SELECT name, method, train_classifier(vec, label, classifier_options(method)) AS model
FROM placed, methods WHERE n <= 200 GROUP BY name, method;

SELECT cmp_ok(accuracy(label, predict(vec, model)), '>=', 0.97::float8, method || ': ' || name)
FROM models JOIN placed USING (name) WHERE n > 200 GROUP BY name, method;
SELECT is_empty($$SELECT name, method FROM models JOIN placed USING (name) WHERE n > 200
	GROUP BY name, method HAVING avg((familiarity(scores(vec, model)) >= 0.5)::int) < 0.75$$,
	'and most new points are familiar');

SELECT is(accuracy(predict(vec, model), CASE WHEN bias + (SELECT sum(w::float8 * x)
		FROM unnest(weights, vec::real[]) t (w, x)) > 0 THEN plane.label ELSE rival END), 1::float8,
	'classifier_weights apply to the numbers as given: ' || name)
FROM models JOIN placed USING (name), classifier_weights(model) plane
WHERE method = 'svm' AND name IN ('small', 'a narrow column', 'far off') GROUP BY name;

SELECT results_eq($$SELECT method, model_info(model) #>> '{options,scaling}' FROM models
	WHERE (name, method) IN (('as they are', 'knn'), ('large', 'svm'), ('tiny', 'mlp')) ORDER BY 1$$,
	$$VALUES ('knn', 'none'), ('mlp', 'uniform'), ('svm', 'columns')$$, 'model_info shows the scaling');
SELECT is(model_info(train_classifier(ARRAY[cos(2 * x), sin(2 * x)]::shapevec, label)) #>> '{options,scaling}', 'none',
	'vectors of length 1 are left alone') FROM points;
SELECT is(model_info(train_classifier(vec, label, options)) #>> '{options,scaling}', 'none', 'and so are any with ' || options::text)
FROM placed, unnest(ARRAY[classifier_options('knn', metric => 'euclidean'), classifier_options('kernel-svm', sigma => 5)]) options
WHERE name = 'a narrow column' GROUP BY options;
SELECT is(model_info(train_classifier(ARRAY[x, y / 50, hashint4(n) / 1e11, hashint4(-n) / 1e11]::shapevec, label,
		classifier_options('knn'))) #>> '{options,scaling}', 'none', 'narrow columns of noise are not magnified for knn')
FROM points;

CREATE TABLE rare AS
SELECT n, kind::text AS label, ARRAY[1000 * kind + x * (1 + 99 * sign(kind)), y]::shapevec AS vec
FROM points, LATERAL (SELECT CASE WHEN n % 25 < 3 THEN n % 25 ELSE 0 END) k (kind);
SELECT is(accuracy(label, predict(vec, (SELECT train_classifier(vec, label, classifier_options(method)) FROM rare WHERE n <= 200))),
	1::float8, method || ': rare classes that lie far off are no outliers')
FROM rare, methods WHERE n > 200 AND method NOT IN ('svm', 'mlp') GROUP BY method;

CREATE TABLE switches (vec shapevec, label text);
INSERT INTO switches VALUES ('[0,0]', 'off'), ('[0,1]', 'half'), ('[1,1]', 'on');
CREATE TABLE zeros AS
SELECT method, scores('[0,0]'::shapevec, train_classifier(vec, label, classifier_options(method))) AS scores
FROM switches, methods, generate_series(1, 10) GROUP BY method;
SELECT ok(best_label(scores) = 'off' AND familiarity(scores) > 0.5, method || ' knows zeros') FROM zeros;
SELECT is(best_label(pool(scores)), 'off', 'their scores are pooled') FROM zeros;
SELECT is(classify(vec, (SELECT train_classifier(vec, label) FROM switches)), 'off', 'and they outvote another point')
FROM unnest('{"[0,0]","[0,0]","[0,0]","[1,1]"}'::shapevec[]) vec;

SELECT finish();
ROLLBACK;
