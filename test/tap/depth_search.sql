-- Search by one depth image: laying the crop on the candidates.
BEGIN;
SELECT no_plan();

-- Each shape in two sizes, which views cannot tell apart.
CREATE TABLE parts AS
SELECT row_number() OVER (ORDER BY family, size)::int AS id,
	mesh_transform(shape, ARRAY[[k, 0, 0], [0, k, 0], [0, 0, k]]) AS mesh
FROM unnest('{mug,clamp,car}'::text[]) family, generate_mesh(7, family) shape, unnest('{100,150}'::int[]) size,
	LATERAL (SELECT size / (mesh_size(shape))[1] AS k) scaled;
CREATE TABLE library AS SELECT array_agg(id ORDER BY id) AS ids, array_agg(mesh ORDER BY id) AS meshes FROM parts;
CREATE TABLE crops AS
SELECT id, crop FROM parts, simulate_objects(ARRAY[mesh], id, '{"objects": 1, "clutter": 0, "unit": "mm"}');

SELECT is(r.id, c.id, format('part %s comes first, at its own size', c.id))
FROM crops c, library, LATERAL (SELECT * FROM rerank_by_depth(crop, ids, meshes) LIMIT 1) r;
SELECT is((SELECT id FROM rerank_by_depth(crop, '{large,small}'::text[], ARRAY[mesh_to_unit(mesh_with_unit(meshes[2], 'mm'), 'inch'),
		mesh_to_unit(mesh_with_unit(meshes[1], 'mm'), 'm')]) LIMIT 1),
	'small', 'each mesh may have its own unit') FROM crops, library WHERE id = 1;
SELECT is((SELECT id FROM rerank_by_depth(crop, '{3,5}'::int[], ARRAY[mesh_transform(meshes[3], tenth), mesh_transform(meshes[5], tenth)]) LIMIT 1),
	5, 'a small model of the object is found too')
FROM crops, library, CAST('{{0.07,0,0},{0,0.07,0},{0,0,0.07}}' AS float8[]) tenth WHERE id = 5;
SELECT is(ARRAY(SELECT id FROM rerank_by_depth(crop, '{1,2}'::int[], ARRAY[NULL, meshes[2]])), '{2}', 'a NULL mesh is left out')
FROM crops, library WHERE id = 1;
SELECT is_empty($$SELECT FROM crops, rerank_by_depth(crop, '{}'::int[], '{}'::mesh[])$$, 'no candidates');
SELECT is(ARRAY(SELECT id FROM rerank_by_depth(depth_from_array('{{1,1},{1,1}}', fx => 500, fy => 500, cx => 1, cy => 1), ids, meshes)), ids,
	'a crop too small to tell leaves the order') FROM library;
SELECT is(count(*), 100::bigint, 'small renderings of thin wires are not taken for sparse scans')
FROM generate_mesh(2) wires, render_views(wires, 100, 64), rerank_by_depth(depth, '{1}'::int[], ARRAY[wires]);
SELECT throws_like($$SELECT rerank_by_depth(depth_from_array('{{0,0},{0,0}}'), ids, meshes) FROM library$$, '%is empty%');
SELECT throws_like($$SELECT rerank_by_depth(crop, '{1}'::int[], meshes) FROM crops, library$$, '%1 ids for 6 meshes%');

SELECT catalog_create('stock') \gset
INSERT INTO stock (id, path, mesh) SELECT id, id, mesh FROM parts;
SELECT is(array_agg(r.id ORDER BY c.id), '{1,2,3,4,5,6}', 'a catalog lays a crop on its rows too')
FROM crops c, catalog_search('stock', crop, 1) r;
SELECT is(array_agg(r.id ORDER BY c.id), '{1,2,3,4,5,6}', 'and a camera''s cloud')
FROM crops c, catalog_search('stock', depth_to_cloud(crop), 1) r;
SELECT is(r.distance, view_distance(embed_views(crop), embed_views(p.mesh)), 'unless it is told not to')
FROM crops c, catalog_search('stock', crop, 1, options => '{"rerank": false}') r JOIN parts p ON p.id = r.id WHERE c.id = 1;
SELECT is_empty($$SELECT FROM crops, catalog_search('stock', crop, among => '{}')$$, 'with no rows to lay it on');

SELECT * FROM finish();
ROLLBACK;
