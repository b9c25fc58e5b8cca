#!/usr/bin/env bash
# Costly calls on a table of one page get parallel plans, from a connection's first query on.
. "$(dirname "$0")/lib.sh"

load fixture.sql
sql 'CREATE TABLE many AS SELECT scans.* FROM scans, generate_series(1, 3); ANALYZE many;
	CREATE TABLE meshes AS SELECT parts.* FROM parts, generate_series(1, 3); ANALYZE meshes'
serial='SET max_parallel_workers_per_gather = 0'

while read -r query; do
	like "$(sql "EXPLAIN ANALYZE $query")" 'Gather.*Workers Planned: [1-9].*Parallel' "parallel: $query"
	expected=$(sql "$serial; $query" | sort)
	like "$expected" . 'it gives rows'
	ok 'the same as in one process' cmp <(sql "$query" | sort) - <<<"$expected"
done <<'END'
SELECT id, embed(depth, 'small') FROM many
SELECT id, predict(depth) FROM many WHERE id % 3 <> 0
SELECT many, scores(depth) FROM many
SELECT xmin, ctid, predict(depth) FROM many
SELECT classify(depth) FROM many WHERE label = 'mug'
SELECT part, classify(depth, 'shouting', 'vote') FROM many GROUP BY part
SELECT accuracy(label, predict(depth)) FROM many
SELECT id, predict(depth) FROM (SELECT id FROM many) AS ids JOIN scans USING (id)
SELECT id, predict(depth, classifier) FROM scans, shape_classifiers WHERE name = 'shouting'
SELECT parts.id, predict(depth) FROM many LEFT JOIN parts ON parts.id = many.id
SELECT id, view, depth FROM meshes, render_views(mesh, 2, 32)
SELECT n, (SELECT count(*) FROM (SELECT predict(depth) FROM many OFFSET 0) AS p WHERE predict > n) FROM unnest('{b,d}'::text[]) AS n
END

bulk='EXPLAIN SELECT predict(depth) FROM many'
like "$(sql "EXPLAIN CREATE TABLE vectors AS SELECT embed(mesh) FROM meshes")" Gather 'CREATE TABLE AS is parallel'
is "$(sql "SET max_parallel_workers = 0; SELECT count(predict(depth)) FROM many")" 144 'a plan runs without its workers'

for setting in "$serial" "SET min_parallel_table_scan_size = '1GB'" 'SET pgshape.adjust_plans = off' \
	'ALTER TABLE many SET (parallel_workers = 0)'; do
	like "$(sql "BEGIN; $setting; $bulk; ROLLBACK")" '^Seq Scan' "respected: $setting"
done

# With workers that cost nothing, the planner takes each parallel scan that it is offered.
parallel_tables() {
	sql "LOAD 'pgshape'; SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0; EXPLAIN $1" |
		sed -n 's/.*Parallel .*Scan.* on \([a-z]*\).*/\1/p' | sort | xargs
}
is "$(parallel_tables 'SELECT mesh_triangles(mesh), md5(label) FROM meshes')" '' 'other queries are left alone'
is "$(parallel_tables 'SELECT predict(depth) FROM many JOIN scans USING (id, depth)')" many \
	'and so are the tables that feed no costly call'
is "$(parallel_tables 'SELECT classify(scans.depth) FROM many JOIN scans USING (id)')" scans 'even the larger one'
is "$(parallel_tables "SELECT embed(mesh_read(current_user::bytea)), md5(label) FROM many")" '' \
	'a costly call that takes no column changes no scan'
is "$(parallel_tables 'SELECT embed(each) FROM meshes, unnest(ARRAY[mesh, mesh]) AS each')" meshes \
	'a table may feed a call through a lateral function'

large='FROM scans, generate_series(1, 100000000) AS n'
jit_notes() {
	sql "$1" | awk '/^JIT/ { n++ } END { print n + 0 }'
}
has_jit=$(sql 'SELECT pg_jit_available()::int')
is "$(jit_notes "EXPLAIN SELECT sum(n) $large")" "$has_jit" 'other queries keep JIT'
is "$(jit_notes "SET pgshape.adjust_plans = off; EXPLAIN SELECT classify(depth) $large")" "$has_jit" \
	'and so do all, with the setting off'
while read -r query; do
	is "$(jit_notes "EXPLAIN $query")" 0 "our costs do not set it off: $query"
done <<END
SELECT classify(depth) $large
SELECT classify(mesh) FROM unnest(array_fill(NULL::mesh, '{1000}')) AS mesh
SELECT train_classifier(depth, label) FROM scans
SELECT label, train_encoder(depth) FROM scans GROUP BY label
END
finish
