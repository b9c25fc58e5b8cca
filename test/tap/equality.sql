-- Values are equal when their content is, however PostgreSQL stores them.
BEGIN;
SELECT plan(48);

-- Three unequal values of each type.
CREATE TEMP TABLE inputs AS
SELECT n, n::text AS label, mesh, depth, photo_read(thumbnail(mesh, 32)) AS photo, embed(depth) AS vec
FROM generate_series(1, 3) n, generate_mesh(n, 'mug') mesh, render_views(mesh, 1, 64);
CREATE TEMP TABLE samples AS
SELECT n, mesh, depth, photo, vec, encoder, classifier, scores(ARRAY[n, 1]::shapevec, classifier),
	pool_scores_add('', scores(ARRAY[n, 1]::shapevec, classifier)) AS pool,
	(SELECT confusion(label, label) FROM inputs, generate_series(1, outside.n)) AS matrix
FROM inputs outside,
	encoder_from_arrays(array_fill(n::real, '{2,128}'), options => '{"encoding": "bow", "descriptor": "sift", "pca": 0}') encoder,
	LATERAL (SELECT train_classifier(ARRAY[i.n, outside.n]::shapevec, label) FROM inputs i) c (classifier);

-- Each once more from its text, and compressed.
CREATE TEMP TABLE copies (LIKE samples);
SELECT format('ALTER TABLE copies ALTER %I SET STORAGE extended', attname)
FROM pg_attribute WHERE attrelid = 'copies'::regclass AND attnum > 1 \gexec
INSERT INTO copies SELECT (samples::text::copies).* FROM samples;
SELECT isnt(pg_column_compression(encoder), NULL, 'a copy is compressed') FROM copies WHERE n = 1;

CREATE FUNCTION pg_temp.checks(col name, plan text) RETURNS SETOF text LANGUAGE sql AS $$
	SELECT results_eq(format('SELECT count(*) FROM (SELECT %I FROM samples UNION SELECT %1$I FROM copies) u', col),
		'VALUES (3::bigint)', format('UNION of %s, by %s', col, plan))
	UNION ALL
	SELECT set_eq(format('SELECT a.n, b.n AS m FROM samples a JOIN copies b USING (%I)', col),
		'VALUES (1, 1), (2, 2), (3, 3)', format('a join on %s, by %s', col, plan))
$$;
CREATE TEMP VIEW columns AS SELECT attname FROM pg_attribute WHERE attrelid = 'samples'::regclass AND attnum > 1;

SET LOCAL enable_nestloop = off;
SET LOCAL enable_sort = off;
SELECT pg_temp.checks(attname, 'hashing') FROM columns;
RESET enable_sort;
SET LOCAL enable_hashagg = off;
SET LOCAL enable_hashjoin = off;
SELECT pg_temp.checks(attname, 'sorting') FROM columns;
RESET enable_nestloop;

-- Photos of one size that differ in one pixel, on either side of each end of a slice.
CREATE TEMP TABLE photos AS
SELECT place, overlay(black PLACING '01' FROM 2 * place + 1)::photo AS photo
FROM (SELECT overlay(p PLACING repeat('00', 3 * 300 * 300) FROM length(p) - 6 * 300 * 300 + 1)
	  FROM (SELECT photo_read(thumbnail(mesh, 300), 0)::text FROM inputs WHERE n = 1) t (p)) b (black),
	unnest('{100,1023,1024,16383,16384,262143,262144,270000}'::int[]) place;
SELECT is_empty($$
	SELECT a.place, b.place FROM photos a, photos b
	WHERE (a.photo = b.photo, a.photo <> b.photo, a.photo < b.photo, a.photo <= b.photo, a.photo > b.photo, a.photo >= b.photo)
		<> (a.place = b.place, a.place <> b.place, a.place > b.place, a.place >= b.place, a.place < b.place, a.place <= b.place)
$$, 'one byte anywhere decides all six operators');

SELECT is(confusion(label, label), (SELECT matrix FROM samples WHERE n = 1), 'a matrix equals its stored form') FROM inputs;
SELECT is(count(DISTINCT v::shapevec), 2::bigint, '0 equals -0')
FROM unnest('{"[0,1]","[-0,1]","view:00000000000000a1:half[0,1]","view:00000000000000a1:half[-0,1]"}'::text[]) v;
SELECT is(shapevec_hash('[0,1]'), shapevec_hash('[-0,1]'), 'and hashes alike');
SELECT is(count(DISTINCT v::shapevec), 4::bigint, 'the encoder, the subject and the kind of number count')
FROM unnest('{view:00000000000000a1:half[1],view:00000000000000a2:half[1],mesh:00000000000000a1:half[1],view:00000000000000a1:byte[1]}'::text[]) v;
SELECT results_eq($$SELECT v FROM unnest('{"[1,1]",[2],"[1,-1]",[-3],[0.5]}'::text[]) v ORDER BY v::shapevec$$,
	'{[-3],[0.5],[2],"[1,-1]","[1,1]"}'::text[], 'plain vectors sort by length, then by their numbers');

-- Hash indexes and partitions keep these.
SELECT is(shape_pool_hash_extended('', 0), x'2d06800538d394c2'::bigint, 'the hash is XXH3, as published for no bytes');
SELECT is(shapevec_hash_extended('[1,2,3]', 7), 2825695587192630407, 'the hash of a vector is as it was');
SELECT ok(bool_and(mesh_hash(mesh)::bit(32) = mesh_hash_extended(mesh, 0)::bit(32)), 'seed 0 extends the plain hash') FROM samples;

CREATE UNIQUE INDEX ON samples (vec);
SELECT throws_ok('INSERT INTO samples SELECT * FROM copies', '23505', NULL, 'a unique index finds an equal vector');
CREATE INDEX ON samples USING hash (mesh);
SET LOCAL enable_seqscan = off;
SELECT is((SELECT n FROM samples WHERE mesh = generate_mesh(2, 'mug')), 2, 'a hash index finds a mesh');

SELECT finish();
ROLLBACK;
