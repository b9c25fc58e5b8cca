-- depth_image in SQL: arrays, files, accessors and objects.
BEGIN;
SELECT no_plan();

CREATE TEMP TABLE small AS
SELECT depth_from_array('{{1.5, 0, NaN}, {Infinity, NULL, 0.25}}', fx => 500, cy => 7) AS depth;

SELECT is(depth_to_array(depth), '{{1.5, 0, 0}, {0, 0, 0.25}}'::real[], 'no data is 0') FROM small;
SELECT is(ARRAY[depth_width(depth), depth_height(depth), depth_pixels(depth)], '{3, 2, 2}', 'sizes')
FROM small;
SELECT is(depth_camera(depth)::text, '(perspective,500,500,1,7,)', 'camera') FROM small;
SELECT is(depth_to_array(depth_from_array(ARRAY[[1500, 250]], 1000)), '{{1.5, 0.25}}'::real[], 'scale');
SELECT is(depth::text::depth_image::text, depth::text, 'the text form reads back') FROM small;
SELECT is(depth_write(depth, 'z16'), '\xdc050000000000000000fa00'::bytea, 'z16') FROM small;
SELECT is(depth_write(depth_from_array('{{0.0101, 0.0102}}'), 'z16', 1e4), '\x65006600'::bytea,
	'a small image is written at a scale of its own');
SELECT is(depth_to_array(depth_read(depth_write(depth, 'raw', 4), 'frame.raw', width => 2)),
	'{{0.006, 0}, {0, 0}, {0, 0.001}}'::real[], 'a raw frame takes its size') FROM small;
SELECT is(depth_pixels(depth_read(depth_write(depth, 'png'), 'misnamed.tiff', NULL, NULL, NULL, NULL,
	NULL, 'P2 3 2 1  1 1 1  0 0 0')), 1, 'the mask is the eighth argument') FROM small;
SELECT is(depth_to_array(depth_read('P2 3 1 9999  1000 2000 3000', mask => decode(
	'89504e470d0a1a0a0000000d49484452000000030000000108030000002c3ee48600000006504c5445ffffffff0000eb'
	'5ae7930000000174524e530040e6d8660000000c4944415478da63606064000000060002a6284a3e0000000049454e44ae426082', 'hex'))),
	'{{0, 2, 0}}'::real[], 'a mask whose palette has a transparent white');
SELECT ok(depth_read(NULL) IS NULL, 'no file, no image');
SELECT is_empty('SELECT object FROM depth_objects(NULL)', 'no image, no objects');

SELECT is(depth_read(depth_write(depth, 'png'))::text, depth::text, 'a view survives a PNG')
FROM render_views(generate_mesh(1, 'chair'), 2);
SELECT is(depth_rectify(depth_read(depth_write(depth, 'npy')))::text,
	depth_from_array(depth_to_array(depth), pixel_size => (depth_camera(depth)).pixel_size)::text,
	'and a .npy file, and an array with its pixel size')
FROM render_views(generate_mesh(1, 'chair'), 1);

SELECT throws_like(format('SELECT %s FROM small', call), message, call)
FROM (VALUES
	($$depth_from_array('{}')$$, '%is empty'),
	($$depth_from_array('{1, 2}')$$, '%must have 2 dimensions%'),
	($$depth_from_array('{{1}}', fx => 0)$$, '%"fx" must be a number from 1 %'),
	($$depth_from_array('{{1}}', fx => 500, pixel_size => 1)$$, '%cannot go with intrinsics'),
	($$depth_read('P2 1 1 999 5', extra => '{"fz": 1}')$$, 'unknown option "fz"'),
	($$depth_read('P2 1 1 999 5', 'jpeg')$$, 'unknown depth image format%'),
	($$depth_read('II*\000\010\000\000\000')$$, 'invalid or truncated TIFF file%'),
	($$depth_write(depth, 'tiff')$$, 'cannot write%'),
	($$depth_write(depth, 'png', 1e6)$$, '%does not fit 16 bits%'),
	($$depth_write(depth_from_array('{{0.0101, 0.0102}}'), 'z16')$$, '%would lose its shape'),
	($$depth_write(depth_from_array('{{0.2001, 0.2}}', pixel_size => 0.001), 'z16')$$, '%would lose its shape'),
	($$depth_read('', 'pgn')$$, 'unknown depth image format%'),
	($$depth_read('', black => 1)$$, 'black and white must%'),
	($$depth_write(depth, 'png', 'NaN')$$, 'scale must be%'),
	($$depth_rectify(depth_from_array('{{0}}'))$$, 'depth image is empty%'),
	($$depth_objects(depth)$$, 'found no table or floor%')
) cases (call, message);

-- From straight above, at 1 m: a block 10 cm high and a smaller one 20 cm high.
CREATE TEMP TABLE scene AS
SELECT array_agg(distances ORDER BY y) AS distances
FROM (SELECT y, array_agg(CASE WHEN x BETWEEN 20 AND 59 AND y BETWEEN 30 AND 49 THEN 0.9
							   WHEN x BETWEEN 100 AND 119 AND y BETWEEN 70 AND 89 THEN 0.8
							   ELSE 1 END ORDER BY x) AS distances
	  FROM generate_series(0, 119) y, generate_series(0, 159) x GROUP BY y) rows;

SELECT results_eq(
	$$SELECT object, box, depth_pixels(crop), round(extent[3]::numeric, 3), round(centre[3]::numeric, 3)
	  FROM scene, depth_objects(depth_from_array(distances, fx => 200))$$,
	$$VALUES (1, '{20, 30, 60, 50}'::int[], 800, 0.1, 0.95), (2, '{100, 70, 120, 90}', 400, 0.2, 0.9)$$,
	'objects, largest first');
SELECT results_eq(
	'SELECT object, centre, extent FROM scene, depth_objects(depth_from_array(distances))',
	'VALUES (1, NULL::float8[], NULL::float8[]), (2, NULL, NULL)',
	'without intrinsics, nothing is measured');

-- The camera that is guessed for this frame has fx = 525.
CREATE TEMP TABLE guessed AS
SELECT unknown.crop, known.crop AS calibrated
FROM scene, depth_objects(depth_from_array(distances)) unknown
	JOIN depth_objects(depth_from_array(distances, fx => 525)) known USING (object);

SELECT results_eq('SELECT depth_camera(crop)::text FROM guessed',
	$$VALUES ('(unknown,,,,,)'), ('(unknown,,,,,)')$$, 'and a crop claims no camera');
SELECT is(depth_rectify(crop)::text, depth_rectify(calibrated)::text,
	'but is seen through the one that was guessed for its frame') FROM guessed;
SELECT is(depth_read(depth_write(crop, 'png'))::text, crop::text, 'also after a PNG') FROM guessed;
SELECT is((depth_camera(depth_read(depth_write(crop, 'png'), fx => 200))).fx::int, 200,
	'unless one is given') FROM guessed;
SELECT is(count(*), 2::bigint, 'an orthographic scene')
FROM scene, depth_objects(depth_from_array(distances, pixel_size => 0.005));

CREATE TEMP TABLE model AS
SELECT train_classifier(generate_mesh(seed, family), family, classifier_options(views => 6, words => 4))
FROM generate_series(1, 3) seed, unnest('{box, sphere}'::text[]) family;

SELECT throws_like('SELECT predict(depth_from_array(distances, fx => 200), (TABLE model)) FROM scene',
	'%whole scene%', 'a scene gets no label');
SELECT is(array_agg(predict(crop, (TABLE model))), '{box, box}', 'its objects do')
FROM scene, depth_objects(depth_from_array(distances, fx => 200));

CREATE TEMP TABLE scans AS SELECT crop FROM scene, depth_objects(depth_from_array(distances, fx => 200));
CREATE TEMP TABLE encoder AS SELECT train_encoder(crop, encoder_options(words => 2)) FROM scans;

SELECT is(model_info(train_encoder) #>> '{recipe, pairs}', '0.9', 'a few scans lean on point pairs')
FROM encoder;
SELECT is(count(*), 2 * (2 + 40 / 4)::bigint, 'and each also gives partial views')
FROM scans, encoder, training_vectors(crop, train_encoder, 40);

-- A dome in a Kinect's frame, whose camera is also the one that is guessed.
SELECT is(embed(depth_from_array(distances), thesis)::text,
	embed(depth_from_array(distances, fx => 525), thesis)::text,
	'a recipe with no size of its own frames a scan with or without intrinsics')
FROM (SELECT array_agg(distances ORDER BY y) AS distances
	  FROM (SELECT y, array_agg(CASE WHEN x * x + y * y < 900 THEN 1 + (x * x + y * y) / 2e4 END ORDER BY x) AS distances
			FROM generate_series(-40, 40) y, generate_series(-60, 60) x GROUP BY y) rows) dome,
	(SELECT train_encoder(crop, encoder_options('kayim2014', words => 2)) AS thesis FROM scans) trained;

SELECT * FROM finish();
ROLLBACK;
