#!/usr/bin/env bash
# Large jobs in bounded memory: a mesh of ten million triangles, and training on many rows.
. "$(dirname "$0")/../server/lib.sh"

# A wavy sheet of 2237 x 2237 squares, as a big-endian PLY file.
sql "CREATE TABLE sheet (file bytea); ALTER TABLE sheet ALTER file SET STORAGE external;
	INSERT INTO sheet SELECT convert_to(E'ply\\nformat binary_big_endian 1.0\\nelement vertex ' || 2238 * 2238 ||
		E'\\nproperty int x\\nproperty int y\\nproperty int z\\nelement face ' || 2237 * 2237 ||
		E'\\nproperty list uchar int vertex_indices\\nend_header\\n', 'UTF8') ||
	(SELECT string_agg(int4send(i % 2238) || int4send(i / 2238) || int4send((200 * sin(i % 2238 / 200.0::float8))::int), '')
		FROM (SELECT generate_series(0, 2238 * 2238 - 1) AS i) AS vertices) ||
	(SELECT string_agg('\\x04'::bytea || int4send(i) || int4send(i + 1) || int4send(i + 2239) || int4send(i + 2238), '')
		FROM (SELECT generate_series(0, 2238 * 2237 - 1) AS i) AS corners WHERE i % 2238 < 2237)"
open_session
cap_memory 2048
is "$(ask "CREATE TABLE huge AS SELECT mesh_read(file) AS mesh FROM sheet;
	SELECT mesh_triangles(mesh), (embed(mesh) <=> embed(mesh)) < 0.001, thumbnail(mesh) <> '' FROM huge")" \
	'10008338|t|t' 'ten million triangles are read, stored, embedded and drawn within 2 GB'
echo "# $(cpu_milliseconds "$backend") ms, $(kilobytes "$backend" VmHWM) kB"

sql "CREATE TABLE million AS SELECT (i % 64)::text AS label, ARRAY[sin(i), cos(i), i % 64 / 9.0]::real[]::shapevec AS vec
	FROM generate_series(1, 1000000) AS i"
ask "SET maintenance_work_mem = '1GB'"
for ms in 100 300 500 700 1000 1500 2500; do
	like "$(cancel_after $ms "SELECT train_classifier(vec, label, '{\"epsilon\": 1e-6}') FROM million")" \
		'due to user request.*stopped in [0-9]{1,3} ms' "training on a million rows is cancelled after $ms ms"
done

# The vectors of the smaller set already pass 256 MB. bench/scale.c has the times.
sql "CREATE TABLE views AS
		SELECT seed, family, depth FROM (SELECT family FROM mesh_families() LIMIT 10) AS families,
			generate_series(1, 250) AS seed, render_views(generate_mesh(seed, family), 20, 64);
	INSERT INTO shape_encoders
	SELECT 'fisher', train_encoder(depth, encoder_options(preset => 'kayim2014', size => 64)) FROM views WHERE seed = 1"

# train SEEDS MEMORY prints the model's hash and the peak of private memory.
train() (
	open_session
	tell "SET max_parallel_workers_per_gather = 0; SET maintenance_work_mem = '$2';
		SELECT md5(train_classifier(depth, family, classifier_options(encoder => 'fisher'), family || seed)::text)
		FROM views WHERE seed <= $1"
	peak=0
	until read -rt 0 <&"$from_session"; do
		now=$(kilobytes "$backend" RssAnon)
		((now < peak)) || peak=$now
		sleep 0.2
	done
	echo "$(answer) $peak"
)

read -r _ small_peak < <(train 25 256MB)
read -r model peak < <(train 250 256MB)
read -r ample_model _ < <(train 250 8GB)
echo "# 5,000 rows: $small_peak kB; 50,000 rows: $peak kB"
like "$model" '^[0-9a-f]{32}$' 'training succeeds'
ok 'ten times the rows take the same memory, within a tenth' test "$peak" -le $((small_peak * 11 / 10))
is "$model" "$ample_model" 'ample memory gives the same model'
finish
