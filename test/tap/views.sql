BEGIN;
SELECT no_plan();

CREATE TABLE shapes AS SELECT generate_mesh(1, 'chair') AS chair, generate_mesh(1, 'sphere') AS ball,
	-- Only a forged value has no area.
	replace(mesh_from_arrays('{{0,0,0},{2,0,0},{0,1,0}}', '{{1,2,3}}')::text, '0000803f', '00000000')::mesh AS line;

SELECT results_eq('SELECT view FROM shapes, render_views(chair)', 'SELECT generate_series(1, 20)',
	'twenty views by default, numbered from 1');
SELECT is((SELECT array_dims(depth_to_array(depth)) FROM shapes, render_views(chair, 1)),
	'[1:256][1:256]', '256 pixels by default');
SELECT is((SELECT count(*) FROM render_views(NULL)), 0::bigint, 'no mesh has no views');
SELECT is((SELECT count(*) FROM (SELECT render_views(chair, 100000, 4096) FROM shapes LIMIT 1) v),
	1::bigint, 'views are made as they are asked for');

-- The camera is two half diagonals from the centre of a ball of radius r: 2 sqrt(3) r.
SELECT ok(bool_and(abs((depth_to_array(depth))[33][33] / (mesh_bounds(ball))[5] - (2 * sqrt(3) - 1)) < 0.02),
	format('distances are in the units of the mesh, in the %s layout', layout))
FROM shapes, unnest('{even,ring,icosahedron}'::text[]) layout, render_views(ball, 7, 65, layout => layout)
GROUP BY layout;

CREATE FUNCTION views_digest(mesh mesh, seed int, roll text, up text DEFAULT 'y') RETURNS text
RETURN (SELECT md5(string_agg(depth::text, '' ORDER BY view))
	FROM render_views(mesh, 5, 40, seed, roll, up, 'ring'));
SELECT unnest(ARRAY[
	is(views_digest(chair, 3, 'random'), views_digest(chair, 3, 'random'), 'a seed repeats'),
	isnt(views_digest(chair, 3, 'random'), views_digest(chair, 4, 'random'), 'seeds differ'),
	isnt(views_digest(chair, 3, 'random'), views_digest(chair, 3, 'upright'), 'rolls differ'),
	isnt(views_digest(chair, 3, 'upright'), views_digest(chair, 3, 'upright', 'z'), 'up matters')])
FROM shapes;

-- Scaling by a power of two is exact.
SELECT unnest(ARRAY[
	is(ARRAY(SELECT depth_pixels(depth::text::depth_image) FROM render_views(m, 2, 16)),
		ARRAY(SELECT depth_pixels(depth) FROM render_views(chair, 2, 16)),
		format('scaled by 2^%s, a mesh covers as many pixels', exponent)),
	cmp_ok((SELECT max(abs(get_byte(a, i) - get_byte(b, i)))
		FROM photo_pixels(photo_read(thumbnail(m, 8))) a, photo_pixels(photo_read(thumbnail(chair, 8))) b,
			generate_series(0, length(a) - 1) i), '<=', 1, 'has the same thumbnail'),
	cmp_ok((mesh_compare(m, chair)).deviation::float8, '<', 1e-4::float8, 'and is the same shape')])
FROM shapes, unnest('{-83,-23,30,56}'::int[]) exponent, power(2::float8, exponent) s,
	mesh_transform(chair, ARRAY[[s,0,0],[0,s,0],[0,0,s]]) m;

SELECT throws_like(format('SELECT %s FROM shapes', call), message, call) FROM (VALUES
	('render_views(chair, 0)', 'views must be between 1 and 100000, not 0'),
	('render_views(chair, size => 4097)', 'size must be between 1 and 4096, not 4097'),
	('render_views(chair, size => -2147483648)', 'size must be between%'),
	($$render_views(chair, roll => 'some')$$, '%"roll" must be one of upright|random%'),
	($$render_views(chair, up => '')$$, '%"up" must be one of%'),
	($$render_views(chair, layout => 'grid')$$, '%"layout" must be one of%'),
	($$render_views(chair, extra => '{"zoom": 2}')$$, '%zoom%'),
	('render_views(line)', 'mesh has no area%'),
	('thumbnail(line)', 'mesh has no area%'),
	('mesh_compare(chair, line)', 'mesh has no area%'),
	('thumbnail(chair, 0)', 'size must be between 1 and 2048, not 0'),
	($$generate_mesh(1, 'unicorn')$$, '%no family%"unicorn"')) cases (call, message);

-- A PNG file gives its width and height from byte 17 on.
SELECT is(substr(picture, 17, 8), int4send(size) || int4send(size), format('%s thumbnail of %s px', kind, size))
FROM shapes, unnest('{1,50,300}'::int[]) size, render_views(chair, 1, 100), LATERAL (VALUES
	('mesh', thumbnail(chair, size)), ('depth', thumbnail(depth, size)),
	('one-pixel', thumbnail(depth_from_array('{{2}}'), size))) pictures (kind, picture);
SELECT ok(length(thumbnail(chair)) > 4 * length(thumbnail(depth_from_array('{{0}}'))),
	'an empty image gives an empty picture') FROM shapes;

SELECT is((SELECT count(*) FROM mesh_families(), generate_series(1, 3) seed,
		render_views(generate_mesh(seed, family), 1, 48, layout => 'ring')
	WHERE NOT 0 < ANY (depth_to_array(depth))), 0::bigint, 'every family can be seen');
SELECT is((SELECT count(DISTINCT mesh_area(generate_mesh(seed))) FROM generate_series(1, 300) seed),
	300::bigint, 'seeds give different shapes');
SELECT is((SELECT md5(string_agg(md5(mesh_send(generate_mesh(seed))), '' ORDER BY seed))
	FROM generate_series(1, 1000) seed), '2a6b700ffec9548c75489a80bb954d54', 'generated shapes are the same on every machine');
SELECT ok(abs(mesh_volume(box) / ((b[4] - b[1]) * (b[5] - b[2]) * (b[6] - b[3])) - 1) < 1e-6, 'a box is closed')
FROM generate_mesh(5, 'box') box, mesh_bounds(box) b;

SELECT finish();
ROLLBACK;
