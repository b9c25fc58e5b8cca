-- The point_cloud type: its arrays, files and casts, and models that take it.
BEGIN;
SELECT no_plan();

CREATE TEMP TABLE few AS
SELECT cloud_from_arrays('{{0,0,0},{2,0,0},{NaN,1,1},{0,4,0.5}}', '{{0,0,2},{0,0,0},{1,0,0},{0,-3,0}}') AS cloud;

SELECT is(cloud_count(cloud), 3, 'a row with a NaN is no point') FROM few;
SELECT is(cloud_points(cloud), '{{0,0,0},{2,0,0},{0,4,0.5}}', 'points') FROM few;
SELECT is(cloud_normals(cloud), '{{0,0,1},{0,0,0},{0,-1,0}}', 'normals get unit length') FROM few;
SELECT is(cloud_bounds(cloud), '{0,0,0,2,4,0.5}', 'bounds') FROM few;
SELECT is(cloud_grid(cloud)::text, '(,)', 'no grid') FROM few;
SELECT is(cloud::text::point_cloud, cloud, 'text I/O') FROM few;
SELECT is(cloud_unit(cloud_with_unit(cloud, 'mm')), 'millimeter', 'a unit') FROM few;
SELECT is(cloud_read(cloud_write(cloud, format), format), cloud, 'through ' || format)
FROM few, unnest('{ply,PLY-ascii,pcd,pcd-ascii,npy,xyz,a/b.Xyz}'::text[]) AS format;
SELECT is(cloud_points(cloud_transform(cloud, '{{0,-1,0,1e9},{1,0,0,0},{0,0,1,0},{0,0,0,1}}')),
	'{{1e9,0,0},{1e9,2,0},{999999996,0,0.5}}', 'a far-off cloud keeps its detail') FROM few;
SELECT is((cloud_normals(cloud_transform(cloud_from_arrays('{{0,0,0}}', '{{1,1,0}}'),
	'{{-3,0,0},{0,4,0},{0,0,1}}')))::real[], '{{-0.8,0.6,0}}', 'normals stay normal under a stretch');
SELECT is(cloud_count(cloud_sample(cloud, 2)) || ' ' || cloud_count(cloud_sample(cloud, 9)), '2 3', 'samples') FROM few;
SELECT is(cloud_count(cloud_read(mesh_write(generate_mesh(1, 'box'), 'ply'))),
	array_length(mesh_vertices(generate_mesh(1, 'box')), 1), 'a PLY file with faces gives its vertices');
SELECT is(cloud_grid(cloud_read('1 1 1
2 1 1
0 0 0
2 2 1', options => '{"width": 2}'))::text, '(2,2)', 'the option width makes a grid');
SELECT is(cloud_points(cloud_read(convert_to(file, 'UTF8'))), '{{5,6,7},{8,9,1}}', name)
FROM (VALUES
	('a last column that is always empty', E'id,x,y,z,note\n1,5,6,7,\n2,8,9,1,\n'),
	('or at times', E'x,y,z,note\n5,6,7,a\n8,9,1,\n'),
	('with no header', E'5,6,7,\n8,9,1,a\n'),
	('a first row whose text has spaces', E'id,x,y,z,note\n1,5,6,7,pole 1 2\n2,8,9,1,b\n'),
	('and no header', E'5,6,7,top of wall\n8,9,1,b\n'),
	('an empty z is no point', E'x,y,z\n5,6,7\n3,4,\n8,9,1\n'),
	('ParaView''s names', E'"Normals:0","Normals:1","Normals:2","Points:0","Points:1","Points:2"\n0,0,1,5,6,7\n0,1,0,8,9,1\n'),
	('longer names', E'Time;Pos X (mm);pos_y;Position Z\n0,5;5;6;7\n0,6;8;9;1\n'),
	('a PTS file of two scans', E'1\n5 6 7\n1\n8 9 1\n')) files (name, file);
SELECT throws_like($$SELECT cloud_read(E'1\n5 6 7\n2\n8 9 1\n')$$, '%truncated%', 'whose second is cut short');
SELECT throws_like($$SELECT cloud_read(E'x,y,z\n5,6,7\n8,9\n')$$, '%a row of 3 columns%', 'a row that is cut short');
SET client_min_messages = warning;
SELECT is(cloud_bounds(cloud_read(convert_to(header || string_agg(format(pattern, i, i % 2, -i, i % 3), E'\n' ORDER BY i), 'UTF8'))),
	'{0,-6,0,1,-1,2}', 'a column that numbers the rows, ' || name)
FROM generate_series(1, 6) i, (VALUES ('as R writes it', E'"x" "y" "z"\n', '"%s" %s %s %s'),
	('under other names', E'No,East,North,Height\n', '%s,%s,%s,%s'), ('with no header', '', '%s %s %s %s')) files (name, header, pattern)
GROUP BY name, header;
RESET client_min_messages;
SELECT is(cloud_read(cloud_write(cloud, 'xyz')), cloud, 'but not an x that rises, before y, z and a normal')
FROM (SELECT cloud_from_arrays(array_agg(ARRAY[i, i % 2, -i]::float8[] ORDER BY i), array_agg('{0,0,1}'::float8[])) AS cloud
	FROM generate_series(1, 6) i) rising;
SELECT is(cloud_read(NULL), NULL, 'no file, no cloud');

SELECT throws_ok($$SELECT cloud_from_arrays('{}')$$, '22000', 'point cloud is empty: it has no points', 'empty');
SELECT throws_like($$SELECT cloud_from_arrays('{{NaN,0,0},{0,Infinity,0}}')$$, '%NaN or infinite', 'only NaN');
SELECT throws_ok($$SELECT cloud_read('')$$, '22000', NULL, 'an empty file');
SELECT throws_ok($$SELECT cloud_read('', options => '{"unit": "cubit"}')$$, '22023', NULL, 'a bad option comes first');
SELECT throws_like(format('SELECT %s FROM cloud_from_arrays(%L) c', call, points), message, call || ' of ' || points)
FROM unnest(ARRAY['embed(c)', 'thumbnail(c)', 'cloud_with_normals(c)', 'mesh_align(c, generate_mesh(1))',
		'c::depth_image']) AS call,
	(VALUES ('{{0,0,1},{1,1,2},{2,2,3},{5,5,6}}', '%lie on one line'), ('{{1,2,3}}', '%all in one place')) AS bad (points, message);
SELECT throws_like($$SELECT depth_read(cloud_write(mesh_sample(generate_mesh(1), 500), 'npy'))$$, '%points%',
	'an N x 3 array is no image');
SELECT throws_like($$SELECT cloud_read(depth_write(depth, 'npy')) FROM render_views(generate_mesh(1), 1, 32)$$,
	'%not a point cloud%', 'nor an image a cloud');
SELECT throws_like($$SELECT depth_from_array('{{1,2},{3,4}}')::point_cloud$$, '%no intrinsics%', 'a cast needs a camera');

CREATE TEMP TABLE parts AS
SELECT family, seed, mesh, embed(mesh) AS vec
FROM unnest('{mug,chair,bracket}'::text[]) AS family, generate_series(1, 3) AS seed, generate_mesh(seed, family) AS mesh;
INSERT INTO shape_classifiers (name, classifier)
SELECT 'default', train_classifier(mesh, family, classifier_options(views => 12)) FROM parts;

SELECT is((SELECT mesh FROM parts ORDER BY vec <=> found LIMIT 1), own.mesh, 'bare points find their ' || family)
FROM parts AS own, embed(cloud_from_arrays(cloud_points(mesh_sample(mesh, 8000)))) AS found WHERE seed = 1;

CREATE TEMP TABLE repeated AS
SELECT cloud_from_arrays(points) AS once, cloud_from_arrays(points || points || points || points || points || points) AS often
FROM cloud_points(cloud_transform(mesh_sample(generate_mesh(1, 'mug'), 3000), '{{1,0,0,0},{0,1,0,0},{0,0,1,5},{0,0,0,1}}')) AS points;
SELECT ok(NOT cloud_is_view(often), 'repeated points do not make a whole object a view') FROM repeated;
SELECT cmp_ok(embed(often) <=> embed(once), '<', 0.001::float8, 'or move its vector') FROM repeated;
SELECT cmp_ok(max(abs(a - b)), '<', 1e-4::float8, 'or its normals')
FROM repeated, unnest((cloud_normals(cloud_with_normals(often)))[:3000], cloud_normals(cloud_with_normals(once))) AS n (x, y),
	abs(x) AS a, abs(y) AS b;
SELECT throws_ok('SELECT mesh_sample(generate_mesh(1), 39000000)', '54000', NULL, 'a sample that no value could hold');

SELECT is(classify(mesh_sample(mesh, 4000)), 'chair', 'whole clouds are classified') FROM parts WHERE family = 'chair' AND seed < 3;

CREATE TEMP TABLE views AS
SELECT depth, depth_from_array(depth_to_array(depth), fx => 200) AS frame
FROM render_views(generate_mesh(4, 'mug'), 2, 96);

SELECT is(embed(depth::point_cloud), embed(depth), 'a view''s cloud has its vector') FROM views;
SELECT is(scores(frame::point_cloud), scores(frame), 'a sensor''s cloud has its scores') FROM views;
SELECT cmp_ok(embed(cloud_read(cloud_write(frame::point_cloud, format))) <=> embed(frame), '<', 0.01::float8,
	'also from a file in ' || format)
FROM views, unnest('{pcd,xyz}'::text[]) AS format;
SELECT is(cloud_read(file || convert_to(repeat(E'0 0 0\n', 500), 'UTF8')), cloud_read(file), 'a camera''s zeros are no points')
FROM views, cloud_write(frame::point_cloud, 'xyz') AS file;
SELECT is(thumbnail(frame::point_cloud, 32), thumbnail(frame, 32), 'and its picture') FROM views;
SELECT is(cloud_unit(frame::point_cloud), 'meter', 'a sensor''s cloud is in metres') FROM views LIMIT 1;

CREATE TEMP TABLE in_millimetres AS
SELECT frame, cloud_transform(frame::point_cloud, '{{1000,0,0},{0,1000,0},{0,0,1000}}') AS cloud FROM views LIMIT 1;
SELECT throws_like('SELECT predict(cloud) FROM in_millimetres', '%has no unit%', 'millimetres are not taken for metres');
SELECT cmp_ok(abs((cloud_bounds(cloud_with_unit(cloud, 'mm')::depth_image::point_cloud))[6]
	- (cloud_bounds(frame::point_cloud))[6]), '<', 1e-5::float8, 'but are converted') FROM in_millimetres;

PREPARE untyped AS SELECT predict($1), scores($2, 'default'), embed($3), thumbnail($4), thumbnail($5, 64, 'z'),
	thumbnail($6, up => 'z'), (SELECT classify($7));
SELECT is(parameter_types::text, '{depth_image,depth_image,depth_image,depth_image,mesh,mesh,depth_image}',
	'calls with untyped parameters mean what they did') FROM pg_prepared_statements WHERE name = 'untyped';

SELECT * FROM finish();
ROLLBACK;
