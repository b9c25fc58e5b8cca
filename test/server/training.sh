#!/usr/bin/env bash
# train_classifier() starts workers that change only its speed, and keeps its files where told to.
. "$(dirname "$0")/lib.sh"

load fixture.sql
sql "CREATE TABLE pairs AS SELECT (seed % 2)::text AS label, generate_mesh(seed) AS mesh
		FROM generate_series(1, 40) AS seed;
	CREATE TABLE strips AS SELECT (k % 2)::text AS label, mesh_from_arrays(
		(SELECT array_agg(ARRAY[sin(4.0 * i / n), cos(3.0 * i / n), i % 2 / 9.0]) FROM generate_series(1, n + 2) AS i),
		(SELECT array_agg(ARRAY[i, i + 1, i + 2]) FROM generate_series(1, n) AS i)) AS mesh
	FROM generate_series(1, 16) AS k, CAST(CASE WHEN k % 2 = 0 THEN 100 + k ELSE 2501 * (k % 7) + k END AS int) AS n;
	ALTER DATABASE $PGDATABASE SET statement_timeout = '5min'"
training() {
	echo "SELECT md5(train_classifier($1, label, classifier_options(encoder => 'small', views => $2))::text) FROM $3"
}
open_session
workers="FROM pg_stat_activity WHERE leader_pid = $backend"

# The first has a second head. In the next, rows and examples fill the queues both ways.
for statement in "$(training mesh 6 pairs)" "$(training mesh 70 strips)" \
	"$(training depth NULL 'scans, generate_series(1, 12)')"; do
	alone=$(sql "SET max_parallel_workers_per_gather = 0; $statement")
	like "$alone" '^[0-9a-f]{32}$' "one process: $statement"
	for setting in 'max_parallel_workers_per_gather = 3' 'max_parallel_workers = 0' "maintenance_work_mem = '6MB'"; do
		is "$(sql "SET $setting; $statement")" "$alone" "the same model with $setting"
	done
done
is "$(sql "BEGIN ISOLATION LEVEL SERIALIZABLE; INSERT INTO shape_classifiers
	SELECT 'new', train_classifier(mesh, label, classifier_options(encoder => 'small')) FROM parts;
	INSERT INTO parts SELECT 0, predict(mesh, 'new'), mesh FROM parts WHERE id = 1 RETURNING label")" airplane \
	'a transaction writes during and after it'

long=$(training mesh 2000 pairs)
start_long() {
	tell "$1"
	wait_for "SELECT count(*) > 0 $workers"
}

ok 'a long run has workers' start_long "$long"
kill -INT "$backend"
like "$(answer)" 'due to user request' 'it can be cancelled'
ok 'and they go' wait_for "SELECT count(*) = 0 $workers"

start_long "BEGIN; SAVEPOINT before; $long"
sql "SELECT pg_terminate_backend(min(pid)) $workers" >/dev/null
like "$(answer)" 'ERROR.*terminating' 'the loss of a worker is an error'
is "$(ask 'ROLLBACK TO before; CREATE TABLE after (); COMMIT; SELECT 1')" 1 'from which the transaction recovers'
ok 'and the others go' wait_for "SELECT count(*) = 0 $workers"

sql "SET allow_in_place_tablespaces = on; CREATE TABLESPACE roomy_$$ LOCATION ''"
tell "SET temp_tablespaces = roomy_$$; SET maintenance_work_mem = '32MB'; $long"
ok 'temporary files follow temp_tablespaces' \
	wait_for "SELECT count(*) > 0 FROM pg_tablespace, pg_ls_tmpdir(oid) WHERE spcname = 'roomy_$$'"
kill -INT "$backend"
answer >/dev/null
sql "DROP TABLESPACE roomy_$$"
finish
