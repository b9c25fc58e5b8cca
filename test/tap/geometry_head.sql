-- The geometry head: it sees what views cannot, however the mesh lies.
BEGIN;
SELECT no_plan();

CREATE FUNCTION box(half float8[], inner_share float8) RETURNS mesh LANGUAGE sql RETURN (
	SELECT mesh_from_arrays(
		(SELECT array_agg(ARRAY[x * half[1] * s, y * half[2] * s, z * half[3] * s] ORDER BY s DESC, x, y, z)
			FROM unnest(ARRAY[1, inner_share]) s, unnest('{-1,1}'::int[]) x, unnest('{-1,1}'::int[]) y, unnest('{-1,1}'::int[]) z),
		(SELECT array_agg(ARRAY[a + k, b + k, c + k]) FROM (VALUES (1, 2, 4), (1, 4, 3), (5, 8, 6), (5, 7, 8), (1, 5, 6), (1, 6, 2),
			(3, 4, 8), (3, 8, 7), (1, 3, 7), (1, 7, 5), (2, 6, 8), (2, 8, 4)) t (a, b, c), unnest('{0,8}'::int[]) k)));

-- From outside, the two labels are the same boxes.
CREATE TABLE boxes AS
SELECT n, label, box(ARRAY[2 + n * 0.03, 1 + n % 5 * 0.1, 0.5 + n % 7 * 0.05], share + n % 3 * 0.03) AS mesh
FROM generate_series(1, 26) n, (VALUES ('thin walls', 0.8), ('thick walls', 0.4)) l (label, share);

CREATE TABLE models AS
SELECT name, train_classifier(mesh, label, '{"words": 2, "views": 2, "samples": 400, "size": 33}' || options::jsonb) AS model
FROM boxes, (VALUES ('default', '{}'), ('upright', '{"upright": true, "up": "z"}'), ('without', '{"geometry_head": false}'),
	('metric', '{"metric_size": true}')) o (name, options)
WHERE n <= 20 GROUP BY name, options;

CREATE VIEW turned AS
SELECT label, mesh_transform(mesh, '{{1.2,1.6,0},{1.6,-1.2,0},{0,0,2}}') AS mesh FROM boxes WHERE n > 20;

SELECT is(accuracy(label, predict(mesh, model)), 1::float8, name || ': walls are told apart in new boxes, turned and mirrored')
FROM turned, models WHERE name IN ('default', 'upright') GROUP BY name;
SELECT cmp_ok(accuracy(label, predict(mesh, model)), '<', 0.75::float8, 'views alone cannot') FROM turned, models WHERE name = 'without';
SELECT is(model_info(model) #> '{options,geometry_head}', 'false', 'metric_size goes without') FROM models WHERE name = 'metric';
SELECT is(model::text::shape_classifier::text, model::text, 'it survives the text form') FROM models WHERE name = 'default';
SELECT lives_ok($$SELECT predict(mesh_from_arrays(corners, '{{1,2,3}}'), model)
	FROM models, (VALUES ('{{0,0,0},{1,0,0},{0,1,0}}'::float8[]), ('{{0,0,0},{1,0,0},{0,0,1}}'), ('{{0,0,0},{0,0,1},{0,1e-7,0}}')) c (corners)$$,
	'flat meshes and a standing needle');

SELECT * FROM finish();
ROLLBACK;
