-- What the clients of soak.sh do. A wrong answer is an error, which ends that client.
CREATE TABLE every_function AS SELECT row_number() OVER () AS id, * FROM sound_calls;
CREATE TABLE odd_calls AS SELECT row_number() OVER () AS id, query FROM calls WHERE NOT is_sound;
CREATE INDEX ON odd_calls (id);
CREATE TABLE warmed_up (pid int PRIMARY KEY);

SELECT catalog_create('shelf') \g /dev/null
INSERT INTO shelf (id, path, mesh) OVERRIDING SYSTEM VALUE SELECT id, id, mesh FROM parts;
CREATE TABLE sighting AS
SELECT mesh, simulate_frame(ARRAY[mesh], 1, '{"objects": 1, "clutter": 0, "width": 320, "height": 240, "fx": 400}') AS frame
FROM mesh_with_unit(generate_mesh(3, 'teapot'), '0.07 m') AS mesh;
INSERT INTO shape_locators SELECT 'teapots', train_locator(mesh, 'teapot') FROM sighting;

-- Forty different models that agree but for letter case.
CREATE TABLE models AS
	SELECT n, train_classifier(depth, CASE n % 2 WHEN 0 THEN label ELSE upper(label) END,
		classifier_options(encoder => 'small', seed => n)) AS classifier
	FROM scans, generate_series(1, 40) AS n GROUP BY n;

CREATE TABLE files AS
	SELECT row_number() OVER () AS id, data FROM (
		SELECT mesh_write(generate_mesh(1, 'box'), format) FROM unnest('{stl,ply,obj,off,3mf}'::text[]) AS format
		UNION ALL SELECT cloud_write(mesh_sample(generate_mesh(1), 50), format) FROM unnest('{pcd,xyz}'::text[]) AS format
		UNION ALL SELECT decode(:'step', 'base64')
		UNION ALL SELECT depth_write(depth, format) FROM scans, unnest('{png,npy}'::text[]) AS format WHERE id = 1
		UNION ALL SELECT thumbnail(generate_mesh(1), 64)
		UNION ALL SELECT '{"asset": {"version": "2.0"}, "nodes": [{"children": [0]}], "scenes": [{"nodes": [0]}]}'
	) AS made (data);

CREATE PROCEDURE try_classify(wanted int) LANGUAGE plpgsql AS $$
BEGIN
	ASSERT (SELECT classify(depth) IN (min(label), upper(min(label))) AND count(DISTINCT predict(depth)) = 1
		FROM scans WHERE part = wanted);
END $$;

CREATE PROCEDURE try_search(wanted int) LANGUAGE plpgsql AS $$
DECLARE
	query shapevec := embed(mesh) FROM parts WHERE id = wanted;
BEGIN
	ASSERT (SELECT id = wanted FROM parts ORDER BY vec <=> query LIMIT 1);
END $$;

CREATE PROCEDURE try_catalog(wanted int) LANGUAGE plpgsql AS $$
DECLARE
	query mesh := mesh_transform(mesh, '{{0,1,0},{0,0,1},{1,0,0}}') FROM parts WHERE id = wanted;
BEGIN
	ASSERT (SELECT id = wanted FROM catalog_search('shelf', query, 1, ('{shape,size,part}'::text[])[1 + wanted % 3]));
	ASSERT (SELECT relation = 'same' FROM shelf, mesh_diff(query, mesh) WHERE id = wanted);
END $$;

CREATE PROCEDURE try_locate(wanted int) LANGUAGE plpgsql AS $$
BEGIN
	ASSERT (SELECT array_agg(label) = '{teapot}' FROM sighting, locate(frame, 'teapots'));
END $$;

CREATE PROCEDURE make_call(query text) LANGUAGE plpgsql AS $$
BEGIN
	EXECUTE format('SELECT count(result::text) FROM (%s) AS call', query);
END $$;

-- A client's first turn calls every function, so that what a session loads once is not taken for a leak.
CREATE PROCEDURE try_sound_call(wanted int) LANGUAGE plpgsql AS $$
DECLARE
	place bigint := ceil(random() * (SELECT max(id) FROM every_function));
	is_first boolean;
	chosen text;
BEGIN
	INSERT INTO warmed_up VALUES (pg_backend_pid()) ON CONFLICT DO NOTHING;
	is_first := FOUND;
	FOR chosen IN SELECT query FROM every_function WHERE is_first OR id = place LOOP
		BEGIN
			CALL make_call(chosen);
		EXCEPTION WHEN datatype_mismatch THEN -- half of the models that take turns have labels in capitals
			ASSERT SQLERRM = 'cannot pool scores over different sets of labels';
		END;
	END LOOP;
END $$;

-- The errors are those that the sweep allows.
CREATE PROCEDURE try_odd_call(wanted int) LANGUAGE plpgsql AS $$
DECLARE
	place bigint := ceil(random() * (SELECT max(id) FROM odd_calls));
	chosen text := query FROM odd_calls WHERE id = place;
BEGIN
	CALL make_call(chosen);
	RAISE data_exception; -- undoes what catalog_create made
EXCEPTION WHEN data_exception OR program_limit_exceeded OR feature_not_supported OR invalid_schema_name
	OR syntax_error_or_access_rule_violation OR no_data_found THEN
END $$;

CREATE PROCEDURE try_bad_file(wanted int) LANGUAGE plpgsql AS $$
DECLARE
	file bytea := data FROM files WHERE id = wanted;
	reader text;
BEGIN
	file := set_byte(file, floor(random() * length(file))::int, floor(random() * 256)::int);
	file := substr(file, 1, (length(file) * (0.5 + random()))::int);
	PERFORM mesh_try_read(file);
	FOREACH reader IN ARRAY '{mesh_read,mesh_parts,cloud_read,depth_read,photo_read}'::text[] LOOP
		BEGIN
			EXECUTE format('SELECT %I($1)', reader) USING file;
		EXCEPTION WHEN data_exception OR feature_not_supported OR program_limit_exceeded THEN
		END;
	END LOOP;
END $$;

-- Works until it is cancelled. The lock says that it is ready for that.
CREATE PROCEDURE try_cancel(wanted int) LANGUAGE plpgsql AS $$
BEGIN
	PERFORM pg_advisory_xact_lock_shared(1);
	LOOP
		CASE wanted % 4
		WHEN 0 THEN PERFORM train_classifier(mesh, label, classifier_options(encoder => 'small')) FROM parts;
		WHEN 1 THEN PERFORM classify(depth) FROM render_views(generate_mesh(wanted), 50);
		WHEN 2 THEN CALL try_locate(wanted);
		ELSE CALL try_catalog(wanted);
		END CASE;
	END LOOP;
EXCEPTION WHEN query_canceled THEN
END $$;

CREATE TABLE cancels (pid int, query_start timestamptz, PRIMARY KEY (pid, query_start));

-- Replaces the default model, and cancels each waiting call once.
CREATE PROCEDURE disturb() LANGUAGE plpgsql AS $$
DECLARE
	victim int;
BEGIN
	FOR turn IN 1..2000000000 LOOP
		UPDATE shape_classifiers SET classifier = (SELECT classifier FROM models WHERE n = turn % 40 + 1)
		WHERE name = 'default';
		FOR victim IN
			INSERT INTO cancels SELECT pid, query_start FROM pg_stat_activity JOIN pg_locks USING (pid)
			WHERE locktype = 'advisory' AND query LIKE 'CALL try_cancel%' ON CONFLICT DO NOTHING RETURNING pid
		LOOP
			PERFORM pg_cancel_backend(victim);
		END LOOP;
		COMMIT;
		PERFORM pg_sleep(0.1);
	END LOOP;
END $$;
