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

CREATE VIEW vectors AS
SELECT e.name AS encoder, family AS input, embed(mesh, encoder) AS vec FROM shape_encoders e, meshes
UNION ALL
SELECT e.name, v.name, embed(depth, encoder) FROM shape_encoders e, views v
UNION ALL
SELECT 'v1', family, embed(mesh) FROM meshes
UNION ALL
SELECT 'v1', name, embed(depth) FROM views;
