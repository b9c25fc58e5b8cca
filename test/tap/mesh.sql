-- The mesh type, its files and its measures.
BEGIN;
SELECT no_plan();

CREATE TEMP TABLE pyramid AS
SELECT mesh_from_arrays('{{0,0,0},{6,0,0},{6,6,0},{0,6,0},{3,3,4},{9,9,9}}',
	'{{1,3,2},{1,4,3},{1,2,5},{2,3,5},{3,4,5},{4,1,5}}') AS mesh;

SELECT is(mesh_triangles(mesh), 6, 'triangles') FROM pyramid;
SELECT is(mesh_area(mesh), 96::float8, 'area') FROM pyramid;
SELECT is(mesh_volume(mesh), 48::float8, 'volume') FROM pyramid;
SELECT is(mesh_bounds(mesh), '{0,0,0,6,6,4}', 'bounds leave out unused vertices') FROM pyramid;
SELECT is(mesh_unit(mesh), NULL, 'no unit') FROM pyramid;
SELECT is(mesh_volume(mesh_from_arrays(mesh_vertices(mesh), (mesh_faces(mesh))[2:])), NULL,
	'an open mesh has no volume') FROM pyramid;
SELECT is(mesh_from_arrays(mesh_vertices(mesh), mesh_faces(mesh))::text, mesh::text,
	'arrays come back') FROM pyramid;
SELECT is(mesh_area(mesh_from_arrays('{{0,0,0},{1,1,0},{2,0,0},{1,3,0}}', '{{1,2,3,4}}')),
	2::float8, 'a concave face');
SELECT is(mesh::text::mesh::text, mesh::text, 'text I/O') FROM pyramid;

SELECT is(mesh_volume(mesh_read(mesh_write(mesh, format), format)), 48::float8, 'through ' || format)
FROM pyramid, unnest('{stl,PLY,obj,off,stl-ascii,ply-ascii,a/b.c.Stl}'::text[]) AS format;
SELECT is(convert_from(mesh_write(mesh_from_arrays('{{0,0,0},{0.1,0,0},{0,-25,1e-3}}', '{{1,2,3}}'),
	'obj'), 'UTF8'), E'v 0 0 0\nv 0.1 0 0\nv 0 -25 0.001\nf 1 2 3\n', 'numbers are written short');
SELECT is(mesh_read(NULL)::text, NULL, 'no file, no mesh');

SELECT is(mesh_bounds(mesh_transform(mesh, '{{0,-1,0},{2,0,0},{0,0,1}}')), '{-6,0,0,0,12,4}',
	'a 3x3 matrix maps column vectors') FROM pyramid;
SELECT is(mesh_bounds(mesh_transform(mesh, '{1,0,0,1e9, 0,1,0,0, 0,0,1,-1, 0,0,0,1}')),
	'{1e9,0,-1,1000000006,6,3}', 'a 4x4 matrix, as a list, moves it far') FROM pyramid;
SELECT is((mesh_faces(mesh_transform(mesh, '{{-1,0,0},{0,1,0},{0,0,1}}')))[1:1], '{{1,2,3}}',
	'a mirror reverses the winding') FROM pyramid;

CREATE TEMP TABLE inches AS
SELECT mesh_read(data => convert_to('<COLLADA><asset><unit meter="0.0254"/></asset>
	<library_geometries><geometry><mesh><source id="s"><float_array>0 0 0 1 0 0 0 1 0</float_array>
	</source><vertices><input semantic="POSITION" source="#s"/></vertices>
	<triangles><p>0 1 2</p></triangles></mesh></geometry></library_geometries></COLLADA>', 'UTF8'),
	format => 'dae') AS mesh;
SELECT is(mesh_unit(mesh_transform(mesh, '{{0,1,0},{1,0,0},{0,0,1}}')), 'inch', 'a turn keeps the unit')
FROM inches;
SELECT is(mesh_unit(mesh_transform(mesh, '{{25.4,0,0},{0,25.4,0},{0,0,25.4}}')), NULL,
	'a scaled mesh is no longer said to be in inches') FROM inches;

SELECT results_eq($$
	SELECT mesh_triangles((mesh_try_read(data)).mesh), (mesh_try_read(data)).error
	FROM (SELECT mesh_write(mesh, 'off') FROM pyramid UNION ALL
		VALUES (''::bytea), ('{"asset": {}}'), (E'v \\377 0 0\n'), (NULL)) AS files (data)$$,
	$$VALUES (6, NULL), (NULL, 'mesh file is empty'), (NULL, 'glTF file has no faces'),
		(NULL, 'invalid OBJ file: line 1 has "?" where a number should be'), (NULL, NULL)$$,
	'mesh_try_read gives a mesh or an error');

SELECT throws_like(format('SELECT %s FROM pyramid', call), '%' || words || '%', words)
FROM (VALUES
	($$mesh_write(mesh, 'step')$$, 'cannot write meshes in the format "step"'),
	($$mesh_transform(mesh, '{{1,0},{0,1}}')$$, '3x3 or 4x4'),
	($$mesh_transform(mesh, '{}')$$, '3x3 or 4x4'),
	($$mesh_transform(mesh, '{1,0,0,0,1,0,0,0,NULL}')$$, 'NULL'),
	($$mesh_transform(mesh, '{1,0,0,0,1,0,0,0,NaN}')$$, 'NaN'),
	($$mesh_transform(mesh, '{1e300,0,0,0,1,0,0,0,1}')$$, 'past the limit'),
	($$mesh_transform(mesh, '{{1,0,0,0},{0,1,0,0},{0,0,1,0},{5,0,0,1}}')$$, 'last row'),
	($$mesh_from_arrays('{{0,0,0}}', '{}')$$, 'no faces'),
	($$mesh_from_arrays('{0,0,0}', '{{1,1,1}}')$$, '3 columns'),
	($$mesh_from_arrays('{{0,0,0}}', '{{0,1,1}}')$$, 'face 1 names vertex 0'),
	($$mesh_from_arrays('{{0,NaN,0}}', '{{1,1,1}}')$$, 'NaN'),
	($$mesh_from_arrays('{{0,0,0},{1,1,1},{2,2,2}}', '{{1,2,3}}')$$, 'no area'),
	($$mesh_transform(mesh, '{1,0,0,0,0,0,0,0,0}')$$, 'no area'),
	($$mesh_transform(mesh, '{1e-33,0,0,0,1e-33,0,0,0,1e-33}')$$, 'too small'),
	($$left(mesh::text, -8)::mesh$$, 'truncated'),
	($$(left(mesh::text, -8) || '09000000')::mesh$$, 'a vertex that is not there'),
	($$overlay(mesh::text PLACING '0000c07f' FROM 89)::mesh$$, 'NaN')
) AS cases (call, words);

SELECT finish();
ROLLBACK;
