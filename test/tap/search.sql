-- The built-in encoder v2, sets of views, the second stage, and training for search.
BEGIN;
SELECT no_plan();

-- The generator.
SELECT is((SELECT count(*) FROM mesh_families(1)), (SELECT count(*) FROM mesh_families()), 'edition 1 is the default');
CREATE TABLE added AS SELECT * FROM mesh_families(2) EXCEPT SELECT * FROM mesh_families();
SELECT is_empty($$SELECT family, seed FROM added, generate_series(1, 3) seed, generate_mesh(seed, family, seed - 1) mesh
	WHERE (mesh_volume(mesh) > 0) IS NOT TRUE$$, 'every added family gives solids');
SELECT is(md5(string_agg(mesh_send(generate_mesh(1, family, relative)), '' ORDER BY family COLLATE "C", relative)),
	'7274f6ed0094af8c6f65e446f6315f10', 'the added families and relatives never change')
FROM mesh_families(2), generate_series(0, 1) relative;
SELECT is(generate_mesh(5, NULL, 0)::text, generate_mesh(5)::text, 'relative 0 is the shape itself');
SELECT throws_like('SELECT mesh_families(3)', '%between 1 and 2%');

-- A solid of revolution, from closed outlines of (radius, height).
CREATE FUNCTION turned(sides int, VARIADIC outlines polygon[]) RETURNS mesh LANGUAGE sql RETURN (
	WITH corners AS (
		SELECT n, i, p[1]::float8 AS r, p[2]::float8 AS y
		FROM unnest(outlines) WITH ORDINALITY o (outline, n),
			regexp_matches(outline::text, '\(([-.\d]+),([-.\d]+)\)', 'g') WITH ORDINALITY c (p, i)
	), edges AS (
		SELECT r, y, coalesce(lead(r) OVER w, first_value(r) OVER w) AS r2,
			coalesce(lead(y) OVER w, first_value(y) OVER w) AS y2
		FROM corners WINDOW w AS (PARTITION BY n ORDER BY i)
	), points AS (
		SELECT row_number() OVER (ORDER BY r, y, r2, y2, s, k)::int AS number,
			ARRAY[radius * cosd(360.0 * (s + step) / sides), height, radius * sind(360.0 * (s + step) / sides)] AS point
		FROM edges, generate_series(1, sides) s,
			LATERAL (VALUES (1, r, y, 0), (2, r2, y2, 0), (3, r2, y2, 1), (4, r, y, 0), (5, r2, y2, 1), (6, r, y, 1))
				c (k, radius, height, step)
	)
	SELECT mesh_from_arrays(array_agg(point ORDER BY number),
		array_agg(ARRAY[number - 2, number - 1, number]) FILTER (WHERE number % 3 = 0)) FROM points);

CREATE TABLE rods AS
SELECT name, sides, embed(mesh) AS v1, embed(mesh, 'v2') AS v2
FROM (VALUES
	('rod', ARRAY['(0,0),(1,0),(1,6),(0,6)'::polygon]),
	('closed tube', ARRAY['(0,0),(1,0),(1,6),(0,6)'::polygon, '(0,0.2),(0.8,0.2),(0.8,5.8),(0,5.8)']),
	('blind hole', ARRAY['(0,0),(1,0),(1,6),(0.4,6),(0.4,2),(0,2)'::polygon]),
	('through hole', ARRAY['(0.4,0),(1,0),(1,6),(0.4,6)'::polygon])
) shapes (name, outlines), unnest('{48,64}'::int[]) sides, turned(sides, VARIADIC outlines) mesh;

SELECT cmp_ok(a.v2 <=> b.v2, '>', 5 * (a.v2 <=> again.v2),
	format('a %s is farther from a %s than from itself with other facets', a.name, b.name))
FROM rods a, rods b, rods again
WHERE (a.name, b.name) IN (('rod', 'closed tube'), ('blind hole', 'through hole'), ('rod', 'blind hole'))
	AND (a.sides, b.sides, again.sides, again.name) = (48, 48, 64, a.name);

CREATE TABLE parts AS
SELECT row_number() OVER (ORDER BY family, seed)::int AS id, family, mesh, embed(mesh, 'v2') AS vec, embed_views(mesh) AS views
FROM unnest('{chair,mug,gear,clamp,dancer,mount}'::text[]) family, generate_series(501, 506) seed,
	generate_mesh(seed, family) mesh;

SELECT is(md5(string_agg(vec::text || views::text, '' ORDER BY id)), '0d96b0bd9c330a0cfe297a8c47f109b7', 'the vectors of v2 never change') FROM parts;
SELECT is(model_info('v2') -> 'dimensions', '384');
SELECT cmp_ok(max(vec <=> embed(mesh_transform(mesh,
		'{{0,7.2,9.6,40},{12,0,0,-3},{0,-9.6,7.2,0},{0,0,0,1}}'), 'v2')), '<', 0.01::float8,
	'turning, mirroring, scaling and moving change nothing') FROM parts WHERE id % 3 = 0;
SELECT lives_ok($$SELECT embed(mesh_from_arrays('{{0,0,0},{1,0,0},{0,1,0}}', '{{1,2,3}}'), 'v2'),
	embed(mesh_from_arrays('{{0,0,0},{1,0,0},{0,1e-7,0}}', '{{1,2,3}}'), 'v2')$$, 'a flat mesh and a needle');

-- Sets of views, against their definition.
CREATE VIEW single_views AS
SELECT id, v, ((views::real[])[128 * v + 1:128 * v + 128])::shapevec AS vec FROM parts, generate_series(0, 31) v WHERE id IN (1, 8);
CREATE TABLE view_pairs AS SELECT a.id, a.v, a.vec <=> b.vec AS distance FROM single_views a JOIN single_views b ON a.id <> b.id;
SELECT cmp_ok(abs(view_distance(a.views, b.views)
	- (SELECT avg(nearest) FROM (SELECT min(distance) AS nearest FROM view_pairs GROUP BY id, v) each)), '<', 1e-5::float8,
	'the distance of two meshes is the mean from each view to the nearest') FROM parts a, parts b WHERE (a.id, b.id) = (1, 8);
SELECT throws_like('SELECT view_distance(vec, vec) FROM parts', '%not a set of views%');
SELECT throws_like($$SELECT embed_views(mesh, 'v1') FROM parts$$, '%has not learned to compare single views%');

CREATE TABLE scans AS
SELECT id, family, embed(depth, 'v2') AS vec, embed_views(depth) AS views
FROM parts, render_views(mesh, 1, seed => id, roll => 'random');
SELECT cmp_ok(avg((family = (SELECT family FROM parts p ORDER BY view_distance(s.views, p.views) LIMIT 1))::int), '>', 0.85,
	'one view finds its family') FROM scans s;

-- The second stage.
CREATE TABLE candidates AS SELECT array_agg(id) AS ids, array_agg(vec) AS vecs, array_agg(views) AS views FROM parts;
CREATE TABLE reranked AS
SELECT q.id AS query, q.family AS query_family, r.*, p.family, q.vec <=> p.vec AS cosine
FROM parts q, candidates c, rerank(q.vec, q.views, c.ids, c.vecs, c.views) WITH ORDINALITY r (id, distance, place)
	JOIN parts p USING (id);
SELECT ok(bool_and(id = query), 'a copy of the query comes first') FROM reranked WHERE place = 1;
SELECT cmp_ok((retrieval(query, query_family, id, family, distance)).first_tier, '>', 0.9::float8, 'and then its family') FROM reranked;
SELECT is_empty($$SELECT FROM scans s, candidates c, rerank(s.vec, s.views, c.ids, c.vecs, c.views) r JOIN parts p USING (id)
	WHERE r.distance <> view_distance(s.views, p.views)$$, 'for one view, only views count');
-- Rounding may still swap two neighbours that are all but tied.
WITH orders AS (
	SELECT way, r.* FROM parts q, unnest('{1,-1}'::int[]) way,
		LATERAL (SELECT array_agg(id) AS ids, array_agg(vec) AS vecs, array_agg(views) AS views
			FROM (SELECT * FROM parts WHERE id <> q.id ORDER BY way * id) p) c,
		rerank(q.vec, q.views, c.ids, c.vecs, c.views) r WHERE q.id = 1)
SELECT cmp_ok(avg(abs(a.distance - b.distance)), '<', 0.002::float8, 'the order of the candidates does not matter')
FROM orders a JOIN orders b ON a.id = b.id AND a.way < b.way;
SELECT is(array_agg(distance < 1e-6), '{t,t,t}', 'copies alone are all at no distance')
FROM parts, rerank(vec, views, '{1,2,3}'::int[], array_fill(vec, '{3}'), array_fill(views, '{3}')) WHERE parts.id = 1;
SELECT is(count(*), 36::bigint, 'candidates need no views')
FROM parts q, candidates c, rerank(q.vec, q.views, c.ids, c.vecs, array_fill(NULL::shapevec, '{36}')) WHERE q.id = 1;
SELECT throws_like($$SELECT rerank(vec, views, '{1}'::int[], ARRAY[vec], '{}') FROM parts$$, '%1 ids for 0 sets of views%');

-- Training. These labels join families that v2 keeps apart.
CREATE VIEW library AS SELECT *, (family IN ('chair', 'gear', 'dancer'))::text AS label FROM parts;
INSERT INTO shape_encoders (name, encoder)
SELECT 'plain', train_encoder(mesh) FROM library WHERE id <= 3 UNION ALL
SELECT 'labelled', train_encoder(mesh, NULL, label) FROM library UNION ALL
SELECT 'own', train_encoder(mesh, '{"words": 2, "views": 4, "samples": 400, "generated_shapes": 0}', label) FROM library UNION ALL
SELECT 'own, unlabelled', train_encoder(mesh, '{"words": 2, "views": 4, "samples": 400, "generated_shapes": 0, "dims": 9}') FROM library;

SELECT is(model_info('plain') ->> 'base', 'v2', 'with no options, training builds on v2');
SELECT cmp_ok(octet_length(shape_encoder_send(encoder)), '<', 400000, 'and holds no copy of it') FROM shape_encoders WHERE name = 'plain';
SELECT is(encoder::text::shape_encoder::text, encoder::text, name || ' survives its text form') FROM shape_encoders;
SELECT cmp_ok(max(embed(mesh, 'plain')::real[]::shapevec <=> vec::real[]::shapevec), '<', 0.001::float8,
	'three meshes leave v2 almost as it is') FROM parts WHERE id % 9 = 0;
SELECT throws_ok($$SELECT embed(mesh, 'plain') <=> vec FROM parts$$, '42804', NULL, 'but its vectors are its own');

CREATE TABLE measured AS
WITH vectors AS MATERIALIZED (
	SELECT name, id, label, embed(mesh, name) AS vec FROM library, unnest('{v2,labelled,own,"own, unlabelled"}'::text[]) name)
SELECT name, (retrieval(a.id, a.label, b.id, b.label, a.vec <=> b.vec)).map FROM vectors a JOIN vectors b USING (name) GROUP BY name;
SELECT cmp_ok(a.map, '>', b.map, format('labels help: %s against %s', a.name, b.name))
FROM measured a, measured b WHERE (a.name, b.name) IN (('labelled', 'v2'), ('own', 'own, unlabelled'));

SELECT is(train_encoder(mesh, NULL, family ORDER BY id DESC)::text, train_encoder(mesh, NULL, family ORDER BY id)::text,
	'the order of the rows does not matter') FROM parts WHERE id % 6 < 2 AND id < 19;
SELECT throws_like('SELECT train_encoder(mesh, NULL, id::text) FROM parts', '%no two are the same%');
SELECT throws_like($$SELECT train_encoder(mesh, '{"dims": 0}', family) FROM parts$$, '%must not be 0%');

SELECT * FROM finish();
ROLLBACK;
