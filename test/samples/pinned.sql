-- The inputs whose vectors are pinned: 32 meshes, sheared so that none is symmetric, two views of
-- each, and one of those views as a sensor would give it.
CREATE TABLE meshes AS
SELECT family, mesh_transform(generate_mesh(n, family),
	ARRAY[[1, 0.25, -0.125], [0.0625, 0.875, 0.1875], [-0.3125, 0.125, 1.125]]) AS mesh
FROM unnest('{airplane,chair,mug,rock,chessman,bird,fish,insect,head,tower,door,helicopter,spacecraft,
	bench,bookcase,cabinet,desk,sofa,bed,lamp,monitor,bolt,flange,bracket,pipe,housing,flower,hammer,
	shovel,gun,truck,bicycle}'::text[]) WITH ORDINALITY AS families (family, n);

CREATE TABLE views AS
SELECT family || ' view ' || view AS name, view, depth
FROM meshes, render_views(mesh, views => 2, seed => 7, roll => 'random');

INSERT INTO views
SELECT name || ' from a sensor', view, depth_from_array(depth_to_array(depth), fx => 400)
FROM views WHERE view = 1;

-- Plain backgrounds and exact symmetry, where the filters' rounding shows most.
CREATE TABLE photos AS
SELECT shape || n AS name, photo_read(E'P6 56 56 255\n'::bytea || string_agg(
	CASE WHEN CASE shape WHEN 'disc' THEN x * x + y * y < r * r WHEN 'bar' THEN abs(x) < r AND 3 * abs(y) < r
		ELSE 2 * abs(x) < y + r AND y < r END
	THEN '\xc04020'::bytea ELSE '\xffffff' END, '' ORDER BY y, x)) AS photo
FROM unnest('{disc,bar,wedge}'::text[]) AS shape, generate_series(1, 4) AS n, int4pl(8, 3 * n) AS r,
	generate_series(-28, 27) AS y, generate_series(-25, 30) AS x
GROUP BY shape, n;

CREATE VIEW vectors AS
SELECT e.name AS encoder, family AS input, embed(mesh, encoder) AS vec FROM shape_encoders e, meshes
WHERE e.name NOT LIKE 'photo%'
UNION ALL
SELECT e.name, v.name, embed(depth, encoder) FROM shape_encoders e, views v WHERE e.name NOT LIKE 'photo%'
UNION ALL
SELECT e.name, p.name, embed(photo, encoder) FROM shape_encoders e, photos p WHERE e.name LIKE 'photo%'
UNION ALL
SELECT builtin, family, embed(mesh, builtin) FROM meshes, unnest('{v1,v2}'::text[]) AS builtin
UNION ALL
SELECT builtin, name, embed(depth, builtin) FROM views, unnest('{v1,v2}'::text[]) AS builtin;
