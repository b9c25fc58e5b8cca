#!/usr/bin/env bash
# Long calls stop within a second of a cancel, and leave nothing behind.
. "$(dirname "$0")/lib.sh"

# Without its cache, malloc counts each freed block as free.
GLIBC_TUNABLES=glibc.malloc.tcache_count=0 start_server own
export PGHOST=$work/own
sql 'CREATE EXTENSION pgshape'
load_probe
load fixture.sql
sql "CREATE TABLE large AS SELECT mesh, mesh_write(mesh, 'obj') AS obj FROM (SELECT mesh_read(convert_to(
		E'OFF\\n2000 400000 0\\n' ||
		(SELECT string_agg(format(E'%s %s %s\\n', sin(i), sin(2.3 * i), sin(5.7 * i)), '') FROM generate_series(1, 2000) i) ||
		(SELECT string_agg(format(E'3 %s %s %s\\n', i % 2000, i / 200, (i * 7 + i / 2000) % 2000), '')
			FROM generate_series(0, 399999) i), 'UTF8')) AS mesh) AS made;
	CREATE TABLE noise AS SELECT (i % 50)::text AS label,
		(SELECT array_agg(sin(i * j * 1.7)::real) FROM generate_series(1, 64) j)::shapevec AS vec
		FROM generate_series(1, 20000) i"
open_session
ask "SET max_parallel_workers_per_gather = 0; SET maintenance_work_mem = '32MB'"
temporary_files=$PGHOST/data/base/pgsql_tmp/pgsql_tmp$backend

leftovers() {
	pgrep -P "$backend" || :
	compgen -G "$temporary_files.*" || :
	sql "SELECT phase FROM shape_progress WHERE pid = $backend"
}

stops() {
	like "$(cancel_after "${2:-200}" "$1")" 'due to user request.*stopped in [0-9]{1,3} ms' "cancelled: $1"
	is "$(leftovers)" '' 'with no process, file or progress report left'
}

long_calls() {
	stops 'SELECT count(*) FROM large, render_views(mesh, 100, 2048)'
	stops 'SELECT thumbnail(mesh, 2048) FROM large'
	stops 'SELECT embed(mesh) FROM large'
	stops 'SELECT embed_views(mesh) FROM large'
	stops 'SELECT train_encoder(mesh, NULL, label) FROM parts, generate_series(1, 100)' 400
	stops "SELECT mesh_compare(mesh, generate_mesh(n)) FROM large, generate_series(1, 1000) AS n"
	stops 'SELECT count(mesh_read(obj)) FROM large, generate_series(1, 1000)'
	stops 'SELECT count((mesh_try_read(obj)).mesh) FROM large, generate_series(1, 1000)'
	for encoding in bow fisher; do
		stops "SELECT train_encoder(mesh, encoder_options('kayim2014', encoding => '$encoding')) FROM parts" 400
	done
	stops "SELECT train_classifier(mesh, label, classifier_options(encoder => 'small', views => 5000)) FROM parts" 1500
	for method in '"svm", "c": 1e6, "epsilon": 1e-6' '"kernel-svm", "c": 1e6' '"mlp", "epochs": 10000'; do
		stops "SELECT train_classifier(vec, label, '{\"method\": $method}') FROM noise" 400
	done
	for method in knn svm-knn; do
		stops "SELECT train_classifier(vec, label, classifier_options('$method', metric => 'learned')) FROM noise, generate_series(1, 2)" 150
	done
}

# What is allocated once, such as a library or a cache, comes in whichever round first reaches it. A
# leak comes in every round. The slack is for the ends of blocks that malloc does not split off.
long_calls
for _ in 1 2 3; do
	heap=$(ask 'SELECT heap_bytes()')
	files=$(ls "/proc/$backend/fd")
	long_calls
	growth=$(($(ask 'SELECT heap_bytes()') - heap))
	((growth > 1024)) || break
done
ok "a round of cancels leaks no memory ($growth bytes)" test "$growth" -le 1024
is "$(ls "/proc/$backend/fd")" "$files" 'and no open file'
ask 'PREPARE kept AS SELECT 1'
ok 'the measure sees even a prepared statement' test "$(ask 'SELECT heap_bytes()')" -gt $((heap + growth + 1024))

training='SELECT train_classifier(mesh, label, classifier_options(views => 5000)) FROM parts'
report="SELECT phase <> '' AND done >= 0 AND query LIKE '%train_classifier%' FROM shape_progress WHERE pid = $backend"
tell "$training"
ok 'another session sees the phase of a training run' wait_for "$report"
is "$(sql "CREATE ROLE stranger_$$; SET ROLE stranger_$$; SELECT count(*) FROM shape_progress")" 0 \
	'another role does not'
kill -INT "$backend"
answer >/dev/null
ask "BEGIN; SELECT train_classifier(embed(depth, 'small'), label) IS NULL FROM scans" >/dev/null
is "$(leftovers)" '' 'the report ends with the call'
like "$(ask "SET statement_timeout = 300; $training; ROLLBACK")" 'statement timeout' 'statement_timeout stops training'

tell "$training"
wait_for "$report"
sql "SELECT pg_terminate_backend($backend, 60000)" >/dev/null
is "$(leftovers)" '' 'a terminated session leaves nothing either'
finish
