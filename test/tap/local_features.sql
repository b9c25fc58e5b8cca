-- Each of the thesis's detectors with each of its descriptors, through SQL.
BEGIN;
SELECT plan(6);

CREATE TABLE scans AS
SELECT seed, depth
FROM generate_series(1, 4) seed, render_views(generate_mesh(seed, 'chair'), views => 1, size => 96);

CREATE TABLE methods AS
SELECT keypoints, descriptor, numbers,
       encoder_options(preset => 'kayim2014', keypoints => keypoints, descriptor => descriptor,
                       words => 2, pca => 8) AS options
FROM unnest('{dense,sift,surf,brisk}'::text[]) keypoints,
     (VALUES ('sift', 128), ('pca-sift', 128), ('brisk', 512), ('freak', 903)) d (descriptor, numbers);

SELECT is(count(*), 16::bigint, 'every pair describes every view, with rows of its own length')
FROM (SELECT FROM methods m, scans, descriptors(depth, options) d
      GROUP BY m.keypoints, m.descriptor
      HAVING count(DISTINCT seed) = 4 AND bool_and(cardinality(d.descriptor) = numbers)) pairs;

SELECT ok(bool_and(x BETWEEN 0 AND 96 AND y BETWEEN 0 AND 96 AND scale > 0 AND abs(angle) < 3.15),
          'keypoints lie in the image and have an angle')
FROM methods, scans, keypoints(depth, options);

SELECT ok(bool_and(d.descriptor <@ '{0,1}'), 'binary descriptors are bits')
FROM methods m, scans, descriptors(depth, options) d WHERE m.descriptor IN ('brisk', 'freak');

CREATE TABLE encoders AS
SELECT (SELECT train_encoder(depth, options) FROM scans) AS encoder FROM methods;

SELECT ok(bool_and(embed(a.depth, encoder) <-> embed(b.depth, encoder) > 0.01),
          'every pair trains, and tells two chairs apart')
FROM encoders, scans a, scans b WHERE a.seed = 1 AND b.seed = 2;

SELECT ok(bool_and(embed(depth, encoder)::text = embed(depth, encoder::text::shape_encoder)::text),
          'what was learned survives the text form')
FROM encoders, scans WHERE seed = 1;

SELECT is(count(*), 0::bigint, 'a threshold that nothing reaches gives no rows and no error')
FROM methods, scans,
     keypoints(depth, options || CASE keypoints WHEN 'surf' THEN '{"hessian_threshold": 1}'
                                                ELSE '{"contrast": 1}'::jsonb END)
WHERE keypoints IN ('sift', 'surf');

SELECT * FROM finish();
ROLLBACK;
