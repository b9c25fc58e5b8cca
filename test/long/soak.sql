-- What the clients of soak.sh do. A wrong answer is an error, which ends that client.
ALTER TABLE parts ADD vec shapevec GENERATED ALWAYS AS (embed(mesh)) STORED;

-- Forty different models that agree but for letter case.
CREATE TABLE models AS
	SELECT n, train_classifier(depth, CASE n % 2 WHEN 0 THEN label ELSE upper(label) END,
		classifier_options(encoder => 'small', seed => n)) AS classifier
	FROM scans, generate_series(1, 40) AS n GROUP BY n;

CREATE TABLE files AS
	SELECT row_number() OVER () AS id, data FROM (
		SELECT mesh_write(generate_mesh(1, 'box'), format) FROM unnest('{stl,ply,obj,off}'::text[]) AS format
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

CREATE PROCEDURE try_bad_file(wanted int) LANGUAGE plpgsql AS $$
DECLARE
	file bytea := data FROM files WHERE id = wanted % 8 + 1;
	reader text;
BEGIN
	file := set_byte(file, floor(random() * length(file))::int, floor(random() * 256)::int);
	file := substr(file, 1, (length(file) * (0.5 + random()))::int);
	PERFORM mesh_try_read(file);
	FOREACH reader IN ARRAY '{mesh_read,depth_read,photo_read}'::text[] LOOP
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
		IF wanted % 2 = 0 THEN
			PERFORM train_classifier(mesh, label, classifier_options(encoder => 'small')) FROM parts;
		ELSE
			PERFORM classify(depth) FROM render_views(generate_mesh(wanted), 50);
		END IF;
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
