-- Catalogs: what writes do to the search data, and what the functions answer.
BEGIN;
SELECT plan(53);

CREATE FUNCTION scaled(m mesh, x float8, y float8, z float8) RETURNS mesh
RETURN mesh_transform(m, ARRAY[[x, 0, 0], [0, y, 0], [0, 0, z]]);
CREATE FUNCTION moved(m mesh, dx float8 DEFAULT 7) RETURNS mesh
RETURN mesh_transform(m, ARRAY[[0.36, 0.48, -0.8, dx], [-0.8, 0.6, 0, -3], [0.48, 0.64, 0.6, 2], [0, 0, 0, 1]]);

-- A tetrahedron with six different edges, so that it differs from its mirror image.
CREATE FUNCTION wedge(x float8, y float8, z float8) RETURNS mesh
RETURN mesh_from_arrays(ARRAY[[0, 0, 0], [x, 0, 0], [0, y, 0], [0, 0, z]], '{{1,3,2},{1,2,4},{2,3,4},{1,4,3}}');

-- A binary STL file has 80 bytes of text, a count, and 50 bytes for each triangle.
CREATE FUNCTION of_triangles(body bytea) RETURNS mesh
RETURN mesh_read(set_byte(set_byte(decode(repeat('00', 84), 'hex'), 80, length(body) / 50 % 256),
                          81, length(body) / 50 / 256) || body, 'stl');
CREATE FUNCTION triangles(m mesh) RETURNS bytea RETURN substr(mesh_write(m, 'stl'), 85);

SELECT is(catalog_create('parts')::text, 'parts', 'catalog_create returns the table');
SELECT is_empty($$ SELECT id FROM catalog_search('parts', wedge(1, 2, 3)) UNION ALL
                   SELECT id FROM catalog_search('parts', wedge(1, 2, 3), mode => 'part') UNION ALL
                   SELECT copy FROM catalog_duplicates('parts') UNION ALL
                   SELECT id FROM catalog_clusters('parts') UNION ALL
                   SELECT id FROM catalog_labels('parts') $$, 'an empty catalog answers with no rows');

INSERT INTO parts (id, path, label, mesh)
SELECT i, i, family, scaled(generate_mesh(i, family), 40, 40, 40)
FROM generate_series(1, 12) i, LATERAL (SELECT ('{chair,mug,airplane}'::text[])[i % 3 + 1]) f (family);
INSERT INTO parts (id, path, mesh) VALUES
	(20, 'wedge', wedge(30, 20, 10)), (21, 'large wedge', wedge(45, 30, 15)), (22, 'failed', NULL),
	(23, 'plate', of_triangles(triangles(wedge(50, 14, 9)) || triangles(moved(wedge(11, 23, 37), 100))));

-- Writes
SELECT is_empty($$ SELECT id FROM parts WHERE shape_size IS DISTINCT FROM mesh_size(mesh) $$,
	'an INSERT stores the size, and none for no mesh');
SELECT cmp_ok(max(length(shape_sketch) + length(shape_data) + pg_column_size(shape_vec)), '<', 20000,
	'search data takes under 20 kB') FROM parts;

CREATE TABLE before AS TABLE parts;
UPDATE parts SET mesh = mesh_with_unit(mesh, 'inch') WHERE id = 20;
SELECT is(round((p.shape_size[1] / b.shape_size[1])::numeric, 6), 25.4, 'an UPDATE of the mesh is followed, in millimetres')
FROM parts p JOIN before b USING (id) WHERE id = 20;
UPDATE parts SET mesh = NULL WHERE id = 20;
SELECT is(num_nonnulls(shape_size, shape_vec, shape_sketch, shape_data), 0, 'no mesh, no search data')
FROM parts WHERE id = 20;
INSERT INTO parts (id, path, mesh) VALUES (20, 'wedge', wedge(30, 20, 10))
ON CONFLICT (id) DO UPDATE SET mesh = excluded.mesh;
UPDATE parts SET shape_size = '{1,1,1}', shape_sketch = 'forged' WHERE id IN (1, 22);
SELECT set_eq('TABLE parts', 'TABLE before', 'an upsert is followed, and search data cannot be overwritten');

ALTER TABLE parts ADD note text;
CREATE FUNCTION halve() RETURNS trigger LANGUAGE plpgsql AS
$$ BEGIN NEW.mesh := scaled(NEW.mesh, 0.5, 0.5, 0.5); RETURN NEW; END $$;
CREATE TRIGGER users_own BEFORE UPDATE OF note ON parts FOR EACH ROW EXECUTE FUNCTION halve();
SAVEPOINT trial;
UPDATE parts SET note = 'x' WHERE id = 20 RETURNING shape_size = mesh_size(wedge(15, 10, 5)) AS followed \gset
ROLLBACK TO trial;
SELECT ok(:'followed', 'a mesh that a user''s trigger changes is followed');
SELECT throws_ok('ALTER TABLE parts DROP shape_data', '2BP01', NULL, 'a column of the search data cannot be dropped');
SELECT throws_ok('ALTER TABLE parts ALTER mesh TYPE mesh USING moved(mesh)', '0A000', NULL,
	'nor the meshes rewritten behind the trigger');

SET client_min_messages = error;
INSERT INTO parts (id, path, mesh) VALUES (24, 'speck', mesh_with_unit(wedge(1, 2, 3), '1e-20 meter'));
RESET client_min_messages;
SELECT ok(mesh IS NOT NULL AND shape_vec IS NULL, 'a mesh that cannot be measured is stored, without search data')
FROM parts WHERE id = 24;

-- Shape and size
SELECT set_eq($$ SELECT id FROM catalog_search('parts', scaled(generate_mesh(99, 'mug'), 3, 3, 3), 4) $$,
	'{1,4,7,10}'::bigint[], 'a new mug finds the mugs, at any size');
SELECT set_eq($$ SELECT id FROM catalog_search('parts', 1, 3) $$, '{4,7,10}'::bigint[], 'a row finds the others, not itself');
SELECT results_eq($$ SELECT id, distance FROM catalog_search('parts', 1, 5) $$,
	$$ SELECT id, distance FROM catalog_search('parts', (SELECT mesh FROM parts WHERE id = 1), 5,
	                                           among => ARRAY(SELECT id FROM parts WHERE id <> 1)) $$,
	'a row''s id and its mesh give the same answer');
SELECT set_eq($$ SELECT id FROM catalog_search('parts', 1, 3, among => '{2,3,20,22,999}') $$, '{2,3,20}'::bigint[],
	'a filter still gives `top` rows');
SELECT is_empty($$ SELECT * FROM catalog_search('parts', 1, among => '{}') $$, 'an empty filter passes none');
SELECT is((SELECT count(*) FROM catalog_search('parts', 1, 1000)), 14::bigint, 'rows with no search data are left out');
SELECT is((SELECT id FROM catalog_search('parts', moved(wedge(29, 19.5, 10)), 1, 'size')), 20::bigint, 'size counts');
SELECT is((SELECT id FROM catalog_search('parts', mesh_to_unit(mesh_with_unit(wedge(45, 30, 15), 'mm'), 'inch'), 1, 'size')),
	21::bigint, 'across units');
SELECT is((SELECT id FROM catalog_search('parts', wedge(4.5, 3, 1.5), 1, 'size', options => '{"unit": "cm"}')),
	21::bigint, 'the option "unit" serves a query with none');

CREATE TABLE scans AS
SELECT id, mesh_sample(moved(mesh), 6000) AS cloud,
       (SELECT depth FROM render_views(mesh, 1, seed => 3)) AS depth
FROM parts WHERE id = 4;
SELECT is((SELECT label FROM catalog_search('parts', cloud, 1, mode) JOIN parts USING (id)), 'mug', 'a cloud by ' || mode)
FROM scans, unnest('{shape,size,part}'::text[]) mode;
SELECT is((SELECT label FROM catalog_search('parts', depth, 1) JOIN parts USING (id)), 'mug', 'a depth image by shape')
FROM scans;
SELECT is((SELECT id FROM catalog_search('parts', crop, 1, mode, among => '{1,2,3,20,21,23}')), 1::bigint,
	'a camera''s view, in metres, by ' || mode)
FROM (SELECT crop FROM parts, simulate_objects(ARRAY[mesh_with_unit(mesh, 'mm')], 1)
      WHERE id = 1 AND item = 1 ORDER BY visible DESC LIMIT 1) seen, unnest('{size,part}'::text[]) mode;

-- Parts
SELECT results_eq($$ SELECT id, overlap FROM catalog_search('parts', wedge(11, 23, 37), mode => 'part') $$,
	$$ VALUES (23::bigint, 1::float8) $$, 'a body finds its plate, and nothing else');
SELECT cmp_ok((SELECT max(abs(a - b)) FROM unnest(mesh_bounds(mesh_transform(wedge(11, 23, 37), transform)),
                                                   mesh_bounds(moved(wedge(11, 23, 37), 100))) bounds (a, b)),
	'<', 0.01::float8, 'the transform says where')
FROM catalog_search('parts', wedge(11, 23, 37), 1, 'part');
SELECT is((SELECT id FROM catalog_search('parts', mesh_to_unit(mesh_with_unit(wedge(11, 23, 37), 'mm'), 'm'), 1, 'part')),
	23::bigint, 'in another unit too');
SELECT is((SELECT id FROM catalog_search('parts', moved(of_triangles(
               substr(triangles(mesh), 1, mesh_triangles(mesh)::int / 2 * 50))), 1, 'part')), id, 'a piece finds its whole')
FROM parts WHERE id IN (2, 3);
SELECT is_empty($$ SELECT * FROM catalog_search('parts', 23, mode => 'part') $$, 'a row does not hold itself');

-- Duplicates
SELECT is_empty($$ SELECT * FROM catalog_duplicates('parts') $$, 'another size is no duplicate');
INSERT INTO parts (id, path, mesh) VALUES
	(30, 'moved', moved(wedge(30, 20, 10))), (31, 'mirrored', wedge(-30, 20, 10)),
	(32, 'mixed up', scaled(wedge(30, 20, 10), 1 / 25.4, 1 / 25.4, 1 / 25.4)),
	(33, 'in metres', mesh_to_unit(mesh_with_unit(wedge(30, 20, 10), 'mm'), 'm')),
	(34, 'identical', wedge(30, 20, 10)), (35, 'a little longer', wedge(30.3, 20, 10)),
	(36, 'revised', of_triangles(triangles(wedge(45, 30, 15)) || triangles(wedge(-3, -3, -3))));
CREATE FUNCTION copies(options jsonb) RETURNS text
RETURN (SELECT string_agg(format('%s %s %s %s', original, copy, relation, round(scale::numeric, 3)), ', ' ORDER BY copy)
        FROM catalog_duplicates('parts', options));
SELECT is(copies(NULL),
	'20 30 same 1.000, 20 31 mirrored 1.000, 20 32 rescaled 0.039, 20 33 same 1.000, 20 34 same 1.000', name)
FROM unnest(ARRAY['copies, mirror images and mix-ups of units are found', 'and again from what was remembered']) name;
SELECT is(copies('{"mirrored": false, "units": false}'), '20 30 same 1.000, 20 33 same 1.000, 20 34 same 1.000',
	'either of the last two can be left out');
SELECT matches(copies('{"rescaled": true}'), '^20 21 rescaled 1.500, 20 30 same', 'any scale counts on request');
SELECT matches(copies('{"revisions": true}'), '21 36 edited', 'and so do revisions');
UPDATE parts SET mesh = wedge(30, 20.4, 10) WHERE id = 30;
UPDATE parts SET missing = now() WHERE id IN (31, 32, 33, 35, 36);
SELECT is(copies(NULL), '20 34 same 1.000', 'a changed row is judged anew, and a missing one is left out');
SELECT is_empty($$ SELECT * FROM catalog_search('parts', 20, among => '{31,32}') $$, 'of searches too');

-- Clusters and labels
SELECT set_eq($$ SELECT array_agg(id ORDER BY id) FROM catalog_clusters('parts') WHERE id <= 12 GROUP BY cluster $$,
	$$ SELECT array_agg(id ORDER BY id) FROM parts WHERE id <= 12 GROUP BY label $$, 'clusters are the families');
SELECT ok(array_agg(size ORDER BY cluster) = array_agg(size ORDER BY size DESC) AND min(cluster) = 1, 'the largest is 1')
FROM (SELECT cluster, count(*) AS size FROM catalog_clusters('parts') GROUP BY 1) sizes;
UPDATE parts SET label = NULL WHERE id <= 3;
SELECT results_eq($$ SELECT id, label FROM catalog_labels('parts') WHERE id <= 12 AND confidence > 0.5 $$,
	'SELECT id, label FROM before WHERE id <= 3 ORDER BY id', 'labels are suggested for the rows that have none');

-- Errors
SELECT throws_ok($$ SELECT catalog_search('scans', 1) $$, '42809', '"scans" is not a catalog');
SELECT throws_ok($$ SELECT catalog_search('parts', 22) $$, 'P0002', NULL, 'a row with no mesh is no query');
SELECT throws_ok($$ SELECT catalog_search('parts', 1, mode => 'colour') $$, '22023', NULL, 'an unknown mode');
SELECT throws_ok($$ SELECT catalog_search('parts', 1, options => '{"unit": "furlongs?"}') $$, '22023', NULL, 'an unknown unit');
SELECT throws_ok($$ SELECT catalog_duplicates('parts', '{"tolerance": 1}') $$, '22023', NULL, 'an unknown option');
SELECT throws_ok($$ SELECT catalog_create('parts', '{"unit": "m"}') $$, '22023', NULL, 'a catalog keeps its unit');
CREATE TABLE own (id bigint, mesh mesh, shape_data bytea);
SELECT throws_ok($$ SELECT catalog_create('own') $$, '42701', NULL, 'a user''s column is not overwritten');

-- A copy has no trigger, so anything can be put in its columns.
UPDATE before SET shape_sketch = set_byte(shape_sketch, 0, 99);
CREATE VIEW forged AS TABLE before;
SELECT throws_matching($$ SELECT catalog_duplicates('forged') $$, 'version', 'a later format is refused');
UPDATE before SET shape_data = substr(shape_data, 1, 100);
SELECT throws_ok($$ SELECT catalog_search('forged', 1) $$, '22000', NULL, 'and so is damaged search data');
SELECT catalog_create('before') \g /dev/null
SELECT is((SELECT count(*) FROM catalog_search('before', 1, 3)), 3::bigint, 'adopting the copy mends it');

SELECT * FROM finish();
ROLLBACK;
