BEGIN;
SELECT no_plan();

CREATE FUNCTION cuboid(x float8, y float8, z float8) RETURNS mesh RETURN mesh_from_arrays(
	ARRAY[[0,0,0],[0,0,z],[0,y,0],[0,y,z],[x,0,0],[x,0,z],[x,y,0],[x,y,z]],
	'{{1,2,4,3},{5,7,8,6},{1,5,6,2},{3,4,8,7},{1,3,7,5},{2,6,8,4}}');
CREATE FUNCTION moved(m mesh, x float8, y float8, z float8) RETURNS mesh
RETURN mesh_transform(m, ARRAY[[1,0,0,x],[0,1,0,y],[0,0,1,z],[0,0,0,1]]);
CREATE FUNCTION turned(m mesh) RETURNS mesh
RETURN mesh_transform(m, '{{0.36,0.48,-0.8},{-0.8,0.6,0},{0.48,0.64,0.6}}');
CREATE FUNCTION joined(VARIADIC meshes mesh[]) RETURNS mesh
RETURN (SELECT mesh_read(string_agg(mesh_write(m, 'stl-ascii'), '')) FROM unnest(meshes) m);
CREATE FUNCTION rounded(numbers float8[]) RETURNS numeric[]
RETURN ARRAY(SELECT round(n::numeric, 4) FROM unnest(numbers) n);
CREATE FUNCTION with_speck(m mesh, d float8) RETURNS mesh RETURN mesh_read(mesh_write(m, 'obj')
	|| format(E'\nv %s %1$s %1$s\nv %s %1$s %1$s\nv %1$s %2$s %1$s\nf -1 -2 -3\n', d, d + 0.002)::bytea);

CREATE TABLE shapes AS SELECT cuboid(3, 1, 2) AS box, generate_mesh(1, 'chair') AS chair,
	mesh_from_arrays('{{0,0,0},{4,0,0},{0,3,0}}', '{{1,2,3}}') AS sheet;

-- Volume and bodies
SELECT is(rounded(ARRAY[mesh_volume(m), mesh_volume(turned(m))]), ARRAY[volume, volume], name)
FROM (VALUES ('an L of two boxes', joined(cuboid(3, 1, 1), cuboid(1, 3, 1)), 6.0),
	('a step of two boxes', joined(cuboid(4, 4, 1), cuboid(2, 4, 2)), 32)) t (name, m, volume);
SELECT results_eq($$SELECT body, mesh_volume(mesh), mesh_unit(mesh), mesh_bounds(mesh)
	FROM mesh_bodies(mesh_with_unit(joined(cuboid(3, 3, 3), moved(cuboid(1, 3, 3), 3, 0, 0),
		moved(cuboid(1, 1, 1), 1, 1, 1)), 'mm'))$$,
	$$VALUES (1, 26::float8, 'millimeter', '{0,0,0,3,3,3}'::float8[]), (2, 9, 'millimeter', '{3,0,0,4,3,3}')$$,
	'bodies keep their cavities, places and unit');
SELECT is((SELECT mesh_area(mesh) FROM shapes, mesh_bodies(sheet)), 6::float8, 'a sheet is a body');
SELECT is((SELECT mesh_bounds(mesh) FROM shapes, mesh_bodies(moved(box, 1e9, 0, 0))),
	'{1000000000,0,0,1000000003,1,2}', 'a far body keeps its detail');

-- Size, centroid and inertia
SELECT unnest(ARRAY[
	is(mesh_size(box), '{3,2,1}', 'the size of a box, longest first'),
	is(rounded(mesh_size(turned(box))), '{3,2,1}', 'and turned'),
	is(rounded(mesh_size(turned(sheet))), '{4,3,0}', 'a flat wedge lies along its legs'),
	is(rounded(mesh_centroid(moved(box, 1e6, 0, 0))), '{1000001.5,0.5,1}', 'the centroid'),
	is(rounded(mesh_inertia(box)), '{2.5,0,0,0,6.5,0,0,0,5}', 'the inertia'),
	is(round((mesh_inertia(box, density => 2))[2][2]::numeric, 4), 13.0, 'grows with the density'),
	is(mesh_centroid(sheet), NULL, 'an open mesh has no centroid'),
	is(mesh_inertia(sheet), NULL, 'and no inertia')])
FROM shapes;
SELECT throws_ok(format('SELECT mesh_inertia(box, %L) FROM shapes', density), '22023', NULL,
	'a density of ' || density)
FROM unnest('{0,-1,NaN,Infinity}'::text[]) density;

-- Units
SELECT is(mesh_unit(mesh_with_unit(box, given)), stored, format('"%s" is %s', given, stored))
FROM shapes, (VALUES ('mm', 'millimeter'), ('Millimetres', 'millimeter'), ('in', 'inch'), ('feet', 'foot'),
	('25.4 mm', 'inch'), ('50cm', '0.5 meter'), ('1e-9 meter', '1e-09 meter')) t (given, stored);
SELECT unnest(ARRAY[
	is(mesh_bounds(inches), mesh_bounds(box), 'stating a unit moves nothing'),
	is(rounded(mesh_size(mesh_to_unit(inches, 'mm'))), '{76.2,50.8,25.4}', 'converting rescales'),
	is(mesh_unit(mesh_to_unit(inches, 'mm')), 'millimeter', 'and states the new unit'),
	is(mesh_to_unit(inches, 'inch')::text, inches::text, 'its own unit changes nothing'),
	is(mesh_size(mesh_to_unit(mesh_with_unit(box, '0.5 meter'), 'm')), '{1.5,1,0.5}', 'from a multiple')])
FROM shapes, mesh_with_unit(box, 'inch') inches;
SELECT throws_ok(format('SELECT mesh_with_unit(box, %L) FROM shapes', unit), '22023',
	format('unknown unit "%s"', unit), format('"%s" is no unit', unit))
FROM unnest('{"",furlong,2,0 mm,-1 m,nan m,inf m,mm mm}'::text[]) unit;
SELECT throws_ok($$SELECT mesh_to_unit(box, 'mm') FROM shapes$$, '22000',
	'cannot convert a mesh that has no unit', 'converting needs a unit');

SELECT is(mesh_bounds(mesh_transform(box, '{{{1,0,0,5},{0,1,0,0},{0,0,1,0},{0,0,0,1}}}')), '{5,0,0,8,1,2}',
	'a transform may be a slice of a stack of matrices')
FROM shapes;

-- Pictures
SELECT ok(thumbnail(with_speck(chair, d), 48) = thumbnail(chair, 48)
	AND ARRAY(SELECT depth::text FROM render_views(with_speck(chair, d), 70, 24))
		= ARRAY(SELECT depth::text FROM render_views(chair, 70, 24)),
	format('a speck at %s changes no picture', d))
FROM shapes, unnest('{3,12,150,1000}'::float8[]) d;
SELECT unnest(ARRAY[
	is(thumbnail(chair, 48, 'y', '{1,0,0}'),
		thumbnail(mesh_transform(chair, '{{0,0,-1},{0,1,0},{1,0,0}}'), 48, 'y', '{0,0,9}'),
		'moving the camera is turning the mesh'),
	isnt(thumbnail(chair, 48, 'y', '{1,0,0}'), thumbnail(chair, 48, 'y', '{0,0,1}'), 'directions differ'),
	is(thumbnail(chair, '48'), thumbnail(chair, 48), 'an untyped size is still a size')])
FROM shapes;
SELECT throws_ok(format($$SELECT thumbnail(box, 8, 'y', %L) FROM shapes$$, direction), '22023', NULL,
	'the direction ' || direction)
FROM unnest(ARRAY['{}', '{0,0,0}', '{1,2}', '{1,NULL,1}', '{1,NaN,1}', '{{1,2,3}}']) direction;

SELECT * FROM finish();
ROLLBACK;
