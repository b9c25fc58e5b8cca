-- The options of mesh_read, and mesh_parts.
BEGIN;
SELECT no_plan();

CREATE TEMP TABLE files AS SELECT
	convert_to(E'v 0 0 0\nv 2 0 0\nv 0 1 0\nv 0 0 5\nv 4 0 5\nv 0 1 5\nf 1 2 3\nf 4 5 6', 'UTF8') AS obj,
	convert_to('<amf unit="inch"><object id="1"><metadata type="name">Träger</metadata>'
		'<vertex><x>0</x><y>0</y><z>0</z></vertex><vertex><x>2</x><y>0</y><z>0</z></vertex>'
		'<vertex><x>0</x><y>1</y><z>0</z></vertex>'
		'<volume><triangle><v1>0</v1><v2>1</v2><v3>2</v3></triangle></volume></object>'
		'<constellation id="2"><instance objectid="1"/>'
		'<instance objectid="1"><rz>90</rz><deltax>7</deltax></instance></constellation></amf>', 'LATIN1') AS amf;

SELECT is(mesh_unit(mesh_read(obj, options => '{"unit": "mm"}')), 'millimeter', 'a unit, by name') FROM files;
SELECT is(mesh_unit(mesh_read(obj, 'obj', '{"unit": "m"}')), 'meter', 'and after a format') FROM files;
SELECT is(mesh_unit(mesh_read(amf, NULL, '{"unit": "mm"}')), 'inch', 'the file''s own unit wins') FROM files;
SELECT is(mesh_unit((mesh_try_read(obj, options => '{"unit": "ft", "main": null}')).mesh), 'foot',
	'mesh_try_read takes options') FROM files;
SELECT is(mesh_read(obj, NULL, NULL)::text, mesh_read(obj)::text, 'NULL options are none') FROM files;
SELECT is(mesh_area(mesh_read(obj, NULL)) + mesh_area(mesh_read(obj, 'obj')) +
	mesh_area(mesh_read(obj, format => NULL)) + mesh_area(mesh_read(obj, 'a.obj'::varchar)) +
	mesh_area((mesh_try_read(obj, NULL)).mesh), 15::float8, 'no call of 0.1.0 is ambiguous') FROM files;

SELECT throws_ok(format($$SELECT mesh_try_read('', options => %L)$$, options), '22023', NULL,
	'raised, and before the file is read: ' || options)
FROM unnest(ARRAY['{"units": "mm"}', '{"unit": "cubit"}', '{"tolerance": 0}', '{"tolerance": "fine"}',
	'{"main": 1}', '{"main": ""}', '[]']) AS options;
SELECT throws_like($$SELECT mesh_read(obj, '{"tolerance": 0.1}') FROM files$$,
	'options were given in place of the format', 'options are not taken for a file name');
SELECT alike((mesh_try_read('solid a', 'stl', '{}')).error, '%STL%', 'a fault of the file is text');
SELECT alike(error, '%. A file of % bytes may repeat %', 'with its detail')
FROM files, mesh_try_read(substr(amf, 1, length(amf) - length('</amf>')) || (
	SELECT string_agg(format('<constellation id="%s">%s</constellation>', n, repeat(format('<instance objectid="%s"/>', n - 1), 10)), '')
	FROM generate_series(3, 9) n)::bytea || '</amf>');

SELECT results_eq($$SELECT part, name, mesh_area(mesh), mesh_unit(mesh), quantity, placements
	FROM files, mesh_parts(amf)$$,
	$$VALUES (1, 'Träger', 1::float8, 'inch', 2, '{{{1,0,0,0},{0,1,0,0},{0,0,1,0},{0,0,0,1}},
		{{0,-1,0,7},{1,0,0,0},{0,0,1,0},{0,0,0,1}}}'::float8[])$$,
	'a part with its placements, and a name that was in Latin-1');
SELECT is(mesh_bounds(mesh_transform(mesh, placements[2:2])), '{6,0,0,7,2,0}',
	'mesh_transform takes a placement') FROM files, mesh_parts(amf);
SELECT results_eq($$SELECT part, name, mesh_area(mesh), mesh_unit(mesh), quantity
	FROM files, mesh_parts(obj, options => '{"unit": "cm"}')$$,
	$$VALUES (1, NULL::text, 1::float8, 'centimeter', 1), (2, NULL, 2, 'centimeter', 1)$$,
	'a file with no structure gives its bodies');
SELECT is_empty('SELECT * FROM mesh_parts(NULL)', 'no file, no parts');

SELECT * FROM finish();
ROLLBACK;
