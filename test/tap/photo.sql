-- Photos: the type, its files, both recipes, and the classifiers that keep their vectors.
BEGIN;
SELECT no_plan();

CREATE FUNCTION pg_temp.ppm(width int, height int, pixels bytea) RETURNS photo LANGUAGE sql
RETURN photo_read(format(E'P6 %s %s 255\n', width, height)::bytea || pixels);

CREATE TEMP VIEW tiny AS SELECT pg_temp.ppm(4, 2, '\x0000000a141e0000ff0000ff141e280a0a0a0000ff0000ff') AS photo;
SELECT is(ARRAY[photo_width(photo), photo_height(photo)], '{4,2}', 'size') FROM tiny;
SELECT is(photo::text::photo::text, photo::text, 'text I/O') FROM tiny;
SELECT is(photo_read(photo_write(photo))::text, photo::text, 'PNG loses nothing') FROM tiny;
SELECT is(photo_pixels(photo_read(photo_write(photo), size => 2)), '\x0a0f140000ff',
	'shrinking averages') FROM tiny;
SELECT is(photo_width(photo_read(photo_write(photo), size => 100)), 4, 'size never enlarges') FROM tiny;
SELECT throws_like(statement, message) FROM (VALUES
	($$ SELECT '01000000020000000100000000000000'::photo $$, '%truncated%'),
	($$ SELECT '010000000000000001000000'::photo $$, 'invalid photo%'),
	($$ SELECT '010000000040000000400000'::photo $$, '%past the limit%'),
	($$ SELECT photo_read('GIF89a') $$, '%GIF%'),
	($$ SELECT photo_read('P5 1 1 255 a', size => -1) $$, '%negative%'),
	($$ SELECT photo_read('P5 1 1 255 a', background => 'red') $$, '%background%'),
	($$ SELECT photo_write(photo, 'gif') FROM tiny $$, '%format%')) cases (statement, message);

-- A shape in one of two colours of equal grey, at a size and place that vary with n.
CREATE TEMP TABLE photos AS
SELECT n, shape, colour, shape || ' ' || colour AS label, pg_temp.ppm(40, 40, (
	SELECT string_agg(CASE WHEN CASE shape WHEN 'disc' THEN x ^ 2 + y ^ 2 < 1
			WHEN 'bar' THEN abs(x) < 1.2 AND abs(y) < 0.4 ELSE abs(x) < (y + 1) / 2 AND y < 1 END
		THEN rgb ELSE '\x000000' END, '' ORDER BY i)
	FROM generate_series(0, 1599) i,
		LATERAL (SELECT (i % 40 - 18 - n % 4) / (10 + n * 5 % 12 / 3.0)::float8 x,
			(i / 40 - 19 - n % 3) / (10 + n * 5 % 12 / 3.0)::float8 y) place)) AS photo
FROM generate_series(1, 12) n, unnest('{disc,bar,wedge}'::text[]) shape,
	(VALUES ('red', '\xe05050'::bytea), ('green', '\x509950')) colours (colour, rgb);

INSERT INTO shape_classifiers (name, classifier)
SELECT 'default', train_classifier(photo, label) FROM photos WHERE n <= 6;
SELECT is(accuracy(label, predict(photo)), 1::float8, 'the default recipe sees shape and colour')
FROM photos WHERE n > 6;
SELECT isnt(predict(pg_temp.ppm(width, height, decode(repeat('e05050', width * height), 'hex'))), NULL,
	format('a flat photo of %s x %s', width, height))
FROM (VALUES (1, 1), (1, 900), (900, 2)) sizes (width, height);

INSERT INTO shape_encoders (name, encoder)
SELECT name, (SELECT train_encoder(photo, encoder_options('muralidharan2012', descriptor => descriptor))
	FROM photos WHERE n <= 9)
FROM (VALUES ('both', NULL), ('local', 'pca-sift'), ('global', 'hu')) sets (name, descriptor);
SELECT is(cardinality(embed(photo, name)::real[]), length, name || ' features')
FROM (VALUES ('both', 43), ('local', 36), ('global', 7)) sets (name, length),
	(SELECT photo FROM photos LIMIT 1) one;
SELECT is((SELECT count(*) FROM keypoints(photo, encoder_options('muralidharan2012', descriptor => 'pca-sift'))),
	1::bigint, 'one point') FROM photos LIMIT 1;
SELECT is(shapevec_norm(embed(pg_temp.ppm(width, height, decode(repeat('00', 3 * width * height), 'hex')), 'both')),
	0::float8, 'a black photo has nothing to describe')
FROM (VALUES (1, 1), (1, 900)) sizes (width, height);

CREATE TEMP TABLE vectors AS SELECT n, shape, embed(photo, 'both') AS vec FROM photos;
CREATE TEMP TABLE models AS
SELECT options, (SELECT train_classifier(vec, shape, options || seed) FROM vectors WHERE n <= 9) AS model,
	(SELECT train_classifier(vec, shape, options || seed ORDER BY n DESC) FROM vectors WHERE n <= 9) AS again
FROM unnest(ARRAY[classifier_options('knn'), classifier_options('mlp'),
	classifier_options('kernel-svm', 'ova'), classifier_options('kernel-svm', 'ovo'),
	classifier_options('svm-knn', 'ova'), classifier_options('svm-knn', 'ovo'),
	classifier_options('svm-knn', extra => '{"metric": "learned"}')]) options,
	-- With so few photos, one seed's accuracy is largely luck.
	generate_series(0, 19) number, classifier_options(seed => number) seed;
SELECT ok(accuracy(shape, predict(photo, model::text::shape_classifier)) > 0.8, options::text)
FROM models, photos WHERE n > 9 GROUP BY options;
SELECT ok(bool_and(again::text = model::text), 'row order does not matter to ' || options::text)
FROM models GROUP BY options;

SELECT is(predict(q.vec, model),
	(SELECT n::text FROM vectors v WHERE shape = 'bar' AND n <= 9 ORDER BY v.vec <-> q.vec LIMIT 1),
	'KNN agrees with <->')
FROM vectors q, (SELECT train_classifier(vec, n::text, classifier_options('knn', k => 1)) AS model
	FROM vectors WHERE shape = 'bar' AND n <= 9) m
WHERE shape = 'bar' AND n > 9;

SELECT finish();
ROLLBACK;
