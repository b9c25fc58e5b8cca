#!/usr/bin/env bash
# Training keeps within maintenance_work_mem, fits the default, and otherwise names a setting that will do.
. "$(dirname "$0")/lib.sh"

# The encoder has the default's 17,014 numbers, from smaller and quicker views.
sql "CREATE TABLE parts AS SELECT label, generate_mesh(seed, label) AS mesh
		FROM unnest('{mug,chair,airplane}'::text[]) label, generate_series(1, 3) seed;
	INSERT INTO shape_encoders SELECT 'full',
		train_encoder(mesh, '{\"samples\": 3000, \"size\": 49, \"resolution\": 64, \"noise\": 0}') FROM parts"

for method in $(sql "SELECT replace(allowed, '|', ' ') FROM model_options() WHERE option = 'method'"); do
	is "$(sql "SET maintenance_work_mem = '64MB';
		SELECT predict(generate_mesh(9, 'mug'), train_classifier(mesh, label, classifier_options('$method',
			encoder => 'full', epochs => CASE '$method' WHEN 'mlp' THEN 1 END))) FROM parts")" mug \
		"$method trains on nine meshes in the default memory"
done
like "$(sql "SET client_min_messages = notice;
	SELECT train_classifier(mesh, label, '{\"method\": \"knn\", \"encoder\": \"full\"}') IS NULL FROM parts" 2>&1)" \
	'NOTICE:  option "training_views" is [0-9]+' 'a notice says that it took fewer views'

# follow_hint NAME STATEMENT runs it in too little memory, and then in what the error asks for.
follow_hint() {
	local hint before
	open_session
	ask "SET max_parallel_workers_per_gather = 0;
		SELECT train_encoder(mesh, '{\"dims\": 2, \"words\": 8, \"views\": 1, \"samples\": 300}') IS NULL FROM parts" >/dev/null
	hint=$(sql "SET maintenance_work_mem = '1MB'; $2" 2>&1 | grep -o "SET maintenance_work_mem = '[0-9]*MB'" || :)
	before=$(kilobytes "$backend" VmRSS)
	is "$(ask "SET client_min_messages = warning; $hint; $2")" t "$1: $hint will do"

	# The libraries' own buffers, and PostgreSQL's copy of the result, come on top.
	ok "$1: and it keeps to that" test $((($(kilobytes "$backend" VmHWM) - before) / 1024)) -le $((${hint//[!0-9]/} + 12))
	close_session
}

follow_hint whitening "SELECT train_encoder(mesh, '{\"dims\": 256, \"views\": 1, \"samples\": 3000}') IS NOT NULL FROM parts"
follow_hint 'a classifier that trains its encoder' "SELECT train_classifier(mesh, label,
	'{\"dims\": 64, \"views\": 1, \"samples\": 3000, \"mesh_head\": true}') IS NOT NULL FROM parts"
follow_hint 'variants of views' "SELECT train_classifier(mesh, label,
	'{\"method\": \"knn\", \"encoder\": \"full\", \"views\": 16}') IS NOT NULL FROM parts"
follow_hint 'more rows than can even be listed' "SELECT train_classifier(ARRAY[n % 2, n % 7]::shapevec, (n % 2)::text) IS NOT NULL
	FROM generate_series(1, 60000) n"
finish
