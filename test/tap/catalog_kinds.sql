-- Catalogs beyond the plain one: with a fitted encoder, in partitions, and of merged assemblies.
BEGIN;
SELECT plan(32);

CREATE FUNCTION scaled(m mesh, s float8) RETURNS mesh
RETURN mesh_transform(m, ARRAY[[s, 0, 0], [0, s, 0], [0, 0, s]]);

SELECT catalog_create('parts') \g /dev/null
INSERT INTO parts (id, path, label, mesh)
SELECT i, i, family, scaled(generate_mesh(i, family), 1.3 ^ (i % 7))
FROM generate_series(1, 24) i, LATERAL (SELECT ('{clamp,hinge,hook}'::text[])[i % 3 + 1]) f (family);

-- A list that is longer than the table cannot be filled, so no row is passed over for its size.
SELECT results_eq($$ SELECT q, id FROM generate_series(1, 24) q, catalog_search('parts', q, 2, 'size') $$,
	$$ SELECT q, id FROM generate_series(1, 24) q, LATERAL (SELECT id FROM catalog_search('parts', q, 99, 'size') LIMIT 2) s $$,
	'a search by size passes over no row that belongs in its answer');

-- An encoder
INSERT INTO shape_encoders (name, encoder) SELECT 'ours', train_encoder(mesh, NULL, label) FROM parts;
CREATE VIEW distances AS
SELECT id, distance FROM catalog_search('parts', 1, 99, options => '{"rerank": false}');
CREATE VIEW a_view AS TABLE parts;
CREATE TABLE usual AS TABLE distances;
CREATE TABLE versions AS SELECT id, ctid::text AS place FROM parts;
SELECT catalog_create('parts', '{"encoder": "ours"}') \g /dev/null
SELECT set_eq('SELECT id, ctid::text AS place FROM parts', 'TABLE versions', 'choosing an encoder rewrites no row');
SELECT cmp_ok(max(abs(distance - (embed(a.mesh, 'ours') <=> embed(b.mesh, 'ours')))), '<', 0.01::float8,
	'the distances are then that encoder''s')
FROM distances JOIN parts a USING (id), parts b WHERE b.id = 1;
SELECT cmp_ok(max(abs(a.distance - b.distance)), '>', 0.01::float8, 'and not the usual')
FROM distances a JOIN usual b USING (id);
SELECT results_eq($$ SELECT * FROM catalog_search('a_view', 1) $$, $$ SELECT * FROM catalog_search('parts', 1) $$,
	'a view has its catalog''s encoder');
SELECT is((SELECT count(*) FROM catalog_clusters('parts')), 24::bigint, 'clusters take it too');
SELECT is((SELECT tgenabled FROM pg_trigger WHERE tgrelid = 'parts'::regclass), 'A', 'the trigger still always fires');
SELECT throws_ok($$ SELECT catalog_create('parts', '{"encoder": "v1"}') $$, '42804', NULL, 'another encoder''s vectors are not kept');
DELETE FROM shape_encoders;
SELECT throws_ok('TABLE distances', '42704', 'encoder "ours" does not exist');
SELECT catalog_create('parts', '{"encoder": "v2"}') \g /dev/null
SELECT set_eq('TABLE distances', 'TABLE usual', 'the built-in one can be chosen again');

ALTER TABLE parts DROP missing CASCADE;
SELECT catalog_create('parts') \g /dev/null
SELECT is((SELECT count(*) FROM catalog_search('parts', 1)), 10::bigint, 'a column that was dropped is put back');

-- Partitions
CREATE TABLE split (id bigint, label text, mesh mesh) PARTITION BY LIST (label);
CREATE TABLE clamps PARTITION OF split FOR VALUES IN ('clamp');
INSERT INTO split SELECT id, label, mesh FROM parts WHERE label = 'clamp' AND id <= 9;
SELECT catalog_create('split') \g /dev/null
CREATE TABLE others PARTITION OF split DEFAULT;
INSERT INTO others (id, label, mesh) SELECT id, label, mesh FROM parts WHERE label <> 'clamp' AND id <= 9;
UPDATE split SET label = 'moved' WHERE id = 3;
SELECT results_eq(format($$ SELECT * FROM catalog_search('split', 3, mode => %L) $$, mode),
	format($$ SELECT * FROM catalog_search('parts', 3, mode => %L, among => '{1,2,3,4,5,6,7,8,9}') $$, mode),
	'partitions, old and new, answer as one table by ' || mode)
FROM unnest('{shape,size}'::text[]) mode;
SELECT set_eq($$ SELECT id FROM catalog_search('clamps', 6) $$, '{9}'::bigint[], 'a partition is a catalog too');
INSERT INTO split (id, label, mesh) SELECT 30, 'copy', scaled(mesh, 25.4) FROM parts WHERE id = 6;
SELECT results_eq($$ SELECT original, copy FROM catalog_duplicates('split') $$, 'VALUES (6::bigint, 30::bigint)',
	'duplicates are found across them');
UPDATE split SET id = 6 WHERE id = 30;
SELECT throws_ok($$ SELECT catalog_search('split', 1) $$, '21000', NULL, 'two rows with one id are refused');
CREATE VIEW twice AS TABLE clamps UNION ALL SELECT id, NULL, mesh, missing, shape_size, shape_vec, shape_sketch, shape_data FROM clamps;
SELECT throws_ok(format($$ SELECT %s('twice') $$, name), '21000', NULL, name || ' refuses them too')
FROM unnest('{catalog_duplicates,catalog_clusters,catalog_labels}'::text[]) name;
CREATE VIEW circle AS TABLE clamps;
CREATE OR REPLACE VIEW circle AS TABLE circle UNION ALL TABLE clamps;
SELECT throws_ok($$ SELECT catalog_search('circle', 1) $$, '42P17', NULL, 'a view that reads itself is an error');

CREATE TABLE parent (id bigint, mesh mesh);
CREATE TABLE child () INHERITS (parent);
SELECT throws_ok($$ SELECT catalog_create('parent') $$, '0A000', NULL, 'and so is a table that others inherit from');
CREATE TABLE guarded AS SELECT id, mesh FROM parts WHERE id < 3;
CREATE FUNCTION skip() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
CREATE TRIGGER idle BEFORE UPDATE ON guarded FOR EACH ROW EXECUTE FUNCTION skip();
SELECT throws_ok($$ SELECT catalog_create('guarded') $$, '55000', NULL, 'a trigger may not leave rows without search data');
DROP TRIGGER idle ON guarded;
CREATE RULE frozen AS ON UPDATE TO guarded WHERE OLD.id = 1 DO INSTEAD NOTHING;
SELECT throws_ok($$ SELECT catalog_create('guarded') $$, '55000', NULL, 'nor may a rule');
ALTER TABLE guarded DISABLE RULE frozen;
SELECT catalog_create('guarded') \g /dev/null
SELECT is(count(shape_data), 2::bigint, 'without them, all rows get it') FROM guarded;
CREATE VIEW bare AS SELECT id, mesh FROM parts;
SELECT throws_ok($$ SELECT catalog_create('bare') $$, '42809', '"bare" is not a table, so it cannot become a catalog');
SELECT throws_ok($$ SELECT catalog_create('parts_pkey', '{"kind": "depth"}') $$, '42809', NULL, 'nor can an index');
CREATE VIEW unlabelled AS SELECT id, mesh, missing, shape_size, shape_vec, shape_sketch, shape_data FROM parts;
SELECT throws_matching($$ SELECT catalog_labels('unlabelled') $$, 'has no column "label"', 'labels need their column');

-- The largest body of this piece is round, and fits in ways that leave the others out of place.
SELECT catalog_create('round') \g /dev/null
INSERT INTO round (path, mesh) VALUES ('whole', generate_mesh(49));
SELECT is(overlap, 1::float8, 'all bodies of a piece are put in place')
FROM generate_mesh(49) whole, mesh_from_arrays(mesh_vertices(whole), (mesh_faces(whole))[:mesh_triangles(whole) / 2]) piece,
     catalog_search('round', mesh_transform(piece, '{{0.36,0.48,-0.8},{-0.8,0.6,0},{0.48,0.64,0.6}}'), 1, 'part');

-- Blocks in a row along x, each from one number to the next.
CREATE FUNCTION blocks(VARIADIC ends float8[]) RETURNS mesh
RETURN mesh_from_arrays(
	ARRAY(SELECT ARRAY[ends[i / 4 + 1], 20 * (i / 2 % 2), 12 * (i % 2)] FROM generate_series(0, 4 * cardinality(ends) - 1) i),
	ARRAY(SELECT ARRAY[first + a, first + b, first + c]
	      FROM generate_series(1, 4 * cardinality(ends), 8) first,
	           unnest('{0,0,4,4,0,0,2,2,0,0,1,1}'::int[], '{1,3,7,6,5,4,3,7,2,6,7,5}'::int[], '{3,2,5,7,1,5,7,6,6,4,3,7}'::int[]) t (a, b, c)));
SELECT catalog_create('assemblies') \g /dev/null
INSERT INTO assemblies (id, path, mesh) VALUES
	(1, 'touching', blocks(0, 30, 30, 50)), (2, 'fused', blocks(0, 50)), (3, 'apart', blocks(0, 30, 30.1, 50)),
	(4, 'fused, in inches', scaled(blocks(0, 50), 1 / 25.4));
SELECT results_eq($$ SELECT original::int, copy::int, relation FROM catalog_duplicates('assemblies') $$,
	$$ VALUES (1, 2, 'same'), (1, 4, 'rescaled') $$, name)
FROM unnest(ARRAY['an assembly''s bodies, fused, are a copy of it', 'and again from what was remembered']) name;
UPDATE assemblies SET id = 5 WHERE id = 1;
SELECT results_eq($$ SELECT original::int, relation FROM catalog_duplicates('assemblies') WHERE copy = 5 $$,
	$$ VALUES (2, 'same') $$, 'whichever came first');
SELECT is((SELECT relation FROM mesh_diff(blocks(0, 30, 30.1, 50), blocks(0, 50))), 'edited', 'unless that fills a gap');

SELECT * FROM finish();
ROLLBACK;
