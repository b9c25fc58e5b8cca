#!/usr/bin/env bash
# Crash recovery, a hot standby and logical replication keep every value, model and answer.
. "$(dirname "$0")/lib.sh"

shared=$PGHOST
start_server primary 'wal_level = logical'
export PGHOST=$work/primary
load stored.sql
expected=$(load fingerprint.sql)

"$project/scripts/server" as_owner pg_ctl -s -D "$PGHOST/data" -m immediate stop
start_server primary
ok 'the server replays its log after a crash' grep -q 'redo done' "$PGHOST/log"
is "$(load fingerprint.sql)" "$expected" 'crash recovery changes nothing'

pg_basebackup -D "$work/standby/data" -R -c fast --no-sync
start_server standby
is "$(load fingerprint.sql -h "$work/standby")" "$expected" 'a standby gives the same answers'

# With no key, the subscriber finds a row by comparing all its values.
sql "SET search_path = public, \"3D shapes\";
	CREATE TABLE keyless AS SELECT mesh, depth, scans.vec, photo, scores, pool_scores_add('', scores), matrix,
		encoder, classifier, others.id
	FROM others JOIN parts USING (id) JOIN scans USING (id), shape_encoders, shape_classifiers AS c
	WHERE c.name = 'default';
	ALTER TABLE keyless REPLICA IDENTITY FULL"
keyless='SELECT id, md5(keyless::text) FROM keyless ORDER BY id'

# The subscriber gets the first rows by COPY, and the later ones from the log.
sql 'CREATE PUBLICATION everything FOR ALL TABLES'
for binary in false true; do
	subscriber=(-h "$shared" -d "binary_${binary}_$$")
	createdb -h "$shared" "binary_${binary}_$$"
	pg_dump --schema-only --no-publications | psql -Xq -v ON_ERROR_STOP=1 -o /dev/null "${subscriber[@]}"
	sql "CREATE SUBSCRIPTION binary_$binary CONNECTION 'host=$PGHOST dbname=$PGDATABASE user=postgres'
		PUBLICATION everything WITH (binary = $binary)" "${subscriber[@]}"
	wait_for "SELECT bool_and(srsubstate = 'r') FROM pg_subscription_rel" "${subscriber[@]}"
	sql "SET search_path = public, \"3D shapes\";
		UPDATE scans SET depth = depth::text::depth_image, label = label || '!';
		UPDATE parts SET mesh = mesh_transform(mesh, '{{2,0,0},{0,2,0},{0,0,2}}') WHERE id = 1;
		UPDATE others SET photo = photo::text::photo;
		DELETE FROM keyless WHERE id = (SELECT min(id) FROM keyless);
		UPDATE keyless SET id = id + 1;
		INSERT INTO shape_encoders SELECT 'copy $binary', encoder FROM shape_encoders LIMIT 1;
		INSERT INTO shape_classifiers SELECT 'copy $binary', classifier FROM shape_classifiers LIMIT 1"
	wait_for "SELECT true FROM \"3D shapes\".shape_classifiers WHERE name = 'copy $binary'" "${subscriber[@]}"
	sql "REFRESH MATERIALIZED VIEW decisions; DROP SUBSCRIPTION binary_$binary" "${subscriber[@]}"
	is "$(load fingerprint.sql "${subscriber[@]}")" "$(load fingerprint.sql)" \
		"logical replication with binary = $binary changes nothing"
	is "$(sql "$keyless" "${subscriber[@]}")" "$(sql "$keyless")" 'and deletes and updates rows that have no key'
done

open_session -h "$work/standby"
ask 'SET search_path = public, "3D shapes"'
is "$(ask 'SELECT classify(depth) FROM scans WHERE part = 1')" airplane 'the standby has cached a model'
sql "SET search_path = \"3D shapes\"; UPDATE shape_classifiers
	SET classifier = (SELECT classifier FROM shape_classifiers WHERE name = 'shouting') WHERE name = 'default'"
wait_for "SELECT pg_last_wal_replay_lsn() >= '$(sql 'SELECT pg_current_wal_lsn()')'" -h "$work/standby"
is "$(ask 'SELECT classify(depth) FROM scans WHERE part = 1')" AIRPLANE 'and follows its replacement'
like "$(ask "SET maintenance_work_mem = '1MB';
	SELECT predict((SELECT depth FROM scans WHERE id = 1), train_classifier(vec, label)) FROM scans")" \
	'^airplane' 'a standby can train'
finish
