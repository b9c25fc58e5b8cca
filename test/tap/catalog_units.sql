-- A catalog's unit and key, where they are easy to get wrong: views, cameras' files and copies.
BEGIN;
SELECT plan(17);

CREATE FUNCTION scaled(m mesh, s float8) RETURNS mesh
RETURN mesh_transform(m, ARRAY[[s, 0, 0], [0, s, 0], [0, 0, s]]);

SELECT catalog_create('furniture', '{"unit": "m"}'), catalog_create('parts') \g /dev/null
INSERT INTO furniture (id, path, mesh)
VALUES (1, 'toy', scaled(generate_mesh(1, 'chair'), 0.001)), (2, 'chair', generate_mesh(1, 'chair'));
CREATE VIEW a_view AS TABLE furniture;
CREATE VIEW a_view_of_a_view AS SELECT 1 AS first, * FROM a_view WHERE id > 0;
CREATE VIEW a_union AS SELECT * FROM furniture WHERE id = 1 UNION ALL SELECT * FROM a_view WHERE id = 2;
CREATE VIEW part_of_a_union AS SELECT * FROM (TABLE furniture UNION ALL TABLE parts) both_tables WHERE id > 0;
CREATE MATERIALIZED VIEW a_stored_view AS TABLE furniture;
SELECT is((SELECT id FROM catalog_search(name::regclass, generate_mesh(1, 'chair'), 1, 'size')), 2::bigint,
	name || ' has its catalog''s unit')
FROM unnest('{a_view,a_view_of_a_view,a_union,part_of_a_union,a_stored_view}'::text[]) name;
SELECT throws_ok($$ SELECT catalog_create('specks', '{"unit": "1e-20 meter"}') $$, '22000', NULL,
	'a unit that no search could use is refused at once');
SELECT throws_ok($$ SELECT catalog_create('parts', '{"kind": "depth"}') $$, '42P16', NULL,
	'a table does not pass for one of another kind');

INSERT INTO parts (id, path, mesh) SELECT s, s, scaled(generate_mesh(1, 'mug'), s) FROM unnest('{1,100}'::int[]) s;
CREATE TABLE seen AS
SELECT mesh, cloud_read(cloud_write(crop::point_cloud, 'pcd')) AS in_metres,
       cloud_read(cloud_write(cloud_transform(crop::point_cloud, '{{1000,0,0},{0,1000,0},{0,0,1000}}'), 'xyz')) AS in_mm
FROM parts, simulate_objects(ARRAY[mesh_with_unit(mesh, 'mm')], 1)
WHERE id = 100 AND item = 1 ORDER BY visible DESC LIMIT 1;
SELECT is((SELECT id FROM catalog_search('parts', in_metres, 1, mode)), 100::bigint, 'a camera''s file in metres, by ' || mode)
FROM seen, unnest('{size,part}'::text[]) mode;
SELECT is((SELECT id FROM catalog_search('parts', in_mm, 1, 'size', options => options)), 100::bigint,
	'one in millimetres, with ' || options::text)
FROM seen, unnest(ARRAY['{}', '{"unit": "mm"}']::jsonb[]) options;
SELECT throws_like($$ SELECT mesh_align(in_metres, mesh_with_unit(mesh, 'mm')) FROM seen $$, 'the view has no unit%',
	'mesh_align names the cause');
SELECT throws_like($$ SELECT mesh_align(in_metres, mesh, '{"unit": "mm"}') FROM seen $$, 'the view has no unit%',
	'with the option too');

CREATE TABLE unkept (LIKE parts INCLUDING ALL);
SELECT throws_ok($$ SELECT catalog_search('unkept', generate_mesh(1)) $$, '42809', NULL, 'a copy with no trigger is no catalog');

CREATE TABLE loose AS SELECT 1::bigint AS id, generate_mesh(i) AS mesh FROM generate_series(1, 2) i;
SELECT throws_ok($$ SELECT catalog_create('loose') $$, '23505', NULL, 'two rows with one id are not adopted');
TRUNCATE loose;
SELECT catalog_create('loose') \g /dev/null
SELECT col_is_unique('loose', 'id');
SELECT is(count(*), 2::bigint, 'a key that is there is not doubled')
FROM pg_index WHERE indrelid = 'parts'::regclass AND indisunique;

SELECT * FROM finish();
ROLLBACK;
