BEGIN;
SELECT no_plan();

-- Parts of 10 to 25 cm.
CREATE TABLE parts AS
SELECT item, family AS label, mesh_with_unit(generate_mesh(3, family), '0.07 meter') AS mesh
FROM unnest('{teapot,quadruped,gun,toilet}'::text[]) WITH ORDINALITY AS listed (family, item);
CREATE VIEW meshes AS SELECT array_agg(mesh ORDER BY item) AS meshes FROM parts;
CREATE TABLE frames AS SELECT simulate_frame(meshes, 1, '{"objects": 4, "clutter": 2}') AS depth FROM meshes;
CREATE TABLE truths AS
SELECT o.*, label FROM meshes, simulate_objects(meshes, 1, '{"objects": 4, "clutter": 2}') o LEFT JOIN parts USING (item);

CREATE FUNCTION pixels(depth depth_image) RETURNS bigint
RETURN (SELECT count(*) FROM unnest(depth_to_array(depth)) z WHERE z > 0);
CREATE FUNCTION apart(a float8[], b float8[]) RETURNS float8
RETURN (SELECT max(abs(x - y)) FROM unnest(a, b) AS pairs (x, y));

-- Within about 6 degrees and 3 mm.
CREATE FUNCTION near(a float8[], b float8[]) RETURNS boolean
RETURN apart(a[1:3][1:3], b[1:3][1:3]) < 0.1 AND apart(a[1:3][4:4], b[1:3][4:4]) < 0.003;

-- The simulator
SELECT results_eq('SELECT count(*), count(item), count(pose) FROM truths', 'VALUES (6::bigint, 4::bigint, 4::bigint)',
	'a scene has its objects and its clutter');
SELECT is(simulate_frame(meshes, 1, '{"objects": 4, "clutter": 2}'), depth, 'a seed gives the same frame') FROM meshes, frames;
SELECT isnt(simulate_frame(meshes, 2, '{"objects": 4, "clutter": 2}'), depth, 'and another seed another') FROM meshes, frames;
SELECT is(array_agg(pixels(depth_read(depth_write(depth, 'png'), mask => mask))), array_agg(pixels(crop)),
	'a mask picks the pixels of the crop') FROM frames, truths WHERE crop IS NOT NULL;
SELECT ok(bool_and(overlap > 0.999 AND apart(transform, '{1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1}') < 0.01),
	'the pixels of an exact camera lie on the mesh at its true pose')
FROM meshes, simulate_objects(meshes, 1, '{"objects": 2, "clutter": 0, "camera": "exact"}') JOIN parts USING (item),
	mesh_align(crop, mesh_transform(mesh_to_unit(mesh, 'm'), pose));
SELECT ok(min(visible) < 0.7 AND max(visible) > 0.95, 'in a ' || layout || ', some objects hide others')
FROM meshes, unnest('{pile,bin}'::text[]) layout,
	simulate_objects(meshes, 1, jsonb_build_object('layout', layout, 'objects', 30, 'width', 160, 'height', 120, 'fx', 150))
GROUP BY layout;
SELECT throws_ok($$SELECT simulate_frame('{}')$$, '22023', 'there must be at least one mesh');
SELECT throws_ok($$SELECT simulate_frame(ARRAY[generate_mesh(1)])$$, '22000', 'a mesh has no unit');
SELECT throws_ok($$SELECT simulate_frame(meshes, 1, '{"layout": "shelf"}') FROM meshes$$, '22023');

-- Locators
SELECT throws_ok('SELECT locate(depth) FROM frames', '42704', 'locator "default" does not exist');
INSERT INTO shape_locators SELECT 'default', train_locator(mesh, label) FROM parts;
SELECT is(train_locator(mesh, label ORDER BY label DESC), (SELECT locator FROM shape_locators),
	'the order of the rows plays no part') FROM parts;
SELECT is(locator::text::shape_locator, locator, 'a locator survives its text form') FROM shape_locators;
SELECT throws_ok($$SELECT overlay(locator::text PLACING 'ff' FROM 301)::shape_locator FROM shape_locators$$, '22000');
SELECT is(model_info(locator) - 'digest' - 'bytes', '{"meshes": 4, "labels": ["gun", "quadruped", "teapot", "toilet"]}')
FROM shape_locators;
SELECT is(model_info('default'), model_info(locator), 'model_info() finds a locator by its name') FROM shape_locators;
SELECT is(train_locator(generate_mesh(3, label), label, '{"unit": "0.07 meter"}'), (SELECT locator FROM shape_locators),
	'the option unit serves meshes that have none') FROM parts;
SELECT is(train_locator(mesh, label, '{"unit": "inch"}'), (SELECT locator FROM shape_locators), 'and no others') FROM parts;
SELECT is(train_locator(mesh, NULL), NULL, 'rows with no label are skipped') FROM parts;
SELECT throws_ok($$SELECT train_locator(generate_mesh(1), 'a')$$, '22000', 'a mesh has no unit');
SELECT throws_like($$SELECT train_locator(generate_mesh(1), 'a', '{"unit": "1e-9 meter"}')$$, '%cannot be located');
SELECT throws_ok($$SELECT train_locator(mesh, label, '{"units": "mm"}') FROM parts$$, '22023');
SELECT throws_ok($$SELECT train_locator(mesh, 'a') FROM parts, generate_series(1, 251)$$, '54000', 'a locator holds at most 1000 meshes');

-- Locating
CREATE TABLE found AS SELECT l.* FROM frames, locate(depth) WITH ORDINALITY l;
SELECT bag_eq('SELECT object FROM truths JOIN found USING (label) WHERE near(found.pose, truths.pose) AND truths.visible > 0.7',
	'SELECT object FROM truths WHERE visible > 0.7 AND item > 0', 'each visible object is found once, at its pose');
SELECT is_empty('SELECT label FROM found WHERE NOT EXISTS (SELECT FROM truths
	WHERE label = found.label AND near(found.pose, truths.pose))', 'and nothing else is');
SELECT ok(bool_and(abs(found.visible - truths.visible) < 0.15 AND abs(pixels(found.crop) / pixels(truths.crop)::real - 1) < 0.25),
	'with about the true visibility and pixels')
FROM truths JOIN found USING (label) WHERE near(found.pose, truths.pose);
SELECT is(array_agg(score ORDER BY ordinality), array_agg(score ORDER BY score DESC), 'rows come best first') FROM found;
SELECT is(count(*), count(DISTINCT (box[1] + x, box[2] + y)), 'one pixel serves one object')
FROM (SELECT box, depth_to_array(crop) AS z FROM frames, locate(depth, options => '{"min_score": 0}') OFFSET 0) crops,
	generate_subscripts(z, 1) y, generate_subscripts(z, 2) x WHERE z[y][x] > 0;
SELECT results_eq('SELECT label, pose, score FROM frames, shape_locators, locate(depth, locator)',
	'SELECT label, pose, score FROM found ORDER BY ordinality', 'a value and a name give the same rows');
SELECT is((photo_width(picture), photo_height(picture)), (640, 480), 'the picture has the size of the frame')
FROM frames, photo_read(locate_picture(depth)) picture;
SELECT is_empty($$SELECT * FROM locate(depth_from_array(array_fill(1.0::real, '{120,160}'), fx => 150))$$, 'a wall holds nothing');
SELECT is_empty($$SELECT * FROM locate(depth_from_array(array_fill(0.0::real, '{120,160}'), fx => 150))$$, 'nor does an empty frame');
SELECT is_empty('SELECT * FROM locate(NULL::depth_image)', 'nor NULL');

-- A cloud in millimetres, in a robot's axes: x ahead, y left and z up.
CREATE TABLE clouds AS
SELECT cloud_read(cloud_write(cloud_transform(depth_to_cloud(depth), '{{0,0,1000},{-1000,0,0},{0,-1000,0}}'), 'xyz'), 'xyz') AS cloud
FROM frames;
SELECT bag_eq($$SELECT label FROM clouds, locate(cloud, options => '{"unit": "mm"}') l JOIN found f USING (label)
	WHERE f.score > 0.9 AND near(l.pose, f.pose[3:3] || ARRAY(SELECT ARRAY[-f.pose[r][1], -f.pose[r][2], -f.pose[r][3], -f.pose[r][4]]
		FROM generate_series(1, 2) r))$$, $$VALUES ('toilet'), ('quadruped'), ('gun')$$, 'poses in a cloud are in its own axes');

-- Mistakes
CREATE FUNCTION hint_of(query text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
	hint text;
BEGIN
	EXECUTE query;
	RETURN NULL;
EXCEPTION WHEN undefined_object THEN
	GET STACKED DIAGNOSTICS hint = PG_EXCEPTION_HINT;
	RETURN hint;
END $$;
SELECT alike(hint_of($$SELECT locate(depth, '{"effort": 2}') FROM frames$$), '%options => ''{"effort": 2}''%',
	'options in the place of the model''s name get a hint');
CREATE FUNCTION misread(factor float8, fx float8) RETURNS depth_image
RETURN (SELECT depth_read(depth_write(depth_from_array(depth_to_array(depth)), 'npy'), scale => 1 / factor, fx => fx) FROM frames);
SELECT throws_ok(format('SELECT locate(misread(%s, 600))', factor), '22000',
	'the frame''s depth scale cannot be right for the locator''s meshes', format('distances %s times too large', factor))
FROM unnest('{1000,10,5,0.1,0.001}'::float8[]) factor;
SELECT throws_ok(format('SELECT locate(misread(1, %s))', fx), '22000', 'the frame''s focal length cannot be right', 'fx of ' || fx)
FROM unnest('{3.6,300,1200}'::float8[]) fx;
SELECT is_empty($$SELECT locate(simulate_frame(meshes, 1, '{"objects": 0, "fx": 1200}'), options => '{"min_score": 0.9}') FROM meshes$$,
	'a long lens that sees none of the meshes is no mistake');
SELECT throws_ok('SELECT locate(misread(1, NULL))', '22000', 'depth image has no intrinsics');
SELECT throws_ok(format($$SELECT locate(depth, (SELECT train_locator(mesh_with_unit(mesh, %L), label) FROM parts)) FROM frames$$, unit),
	'22000', 'the unit of the locator''s meshes cannot be right for this frame', 'meshes in ' || unit)
FROM unnest('{0.07 mm,70 meter}'::text[]) unit;

SELECT * FROM finish();
ROLLBACK;
