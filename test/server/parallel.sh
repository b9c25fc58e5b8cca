#!/usr/bin/env bash
# Costly calls on a table of one page get parallel plans, from a connection's first query on.
. "$(dirname "$0")/lib.sh"

load fixture.sql
sql 'CREATE TABLE many AS SELECT scans.* FROM scans, generate_series(1, 3); ANALYZE many;
	CREATE TABLE meshes AS SELECT parts.* FROM parts, generate_series(1, 3); ANALYZE meshes'
serial='SET max_parallel_workers_per_gather = 0'

while read -r query; do
	like "$(sql "EXPLAIN $query")" 'Gather.*Parallel' "parallel: $query"
	is "$(sql "$query" | sort | md5sum)" "$(sql "$serial; $query" | sort | md5sum)" 'with the same answer'
done <<'END'
SELECT id, embed(depth, 'small') FROM many
SELECT id, predict(depth) FROM many WHERE id % 3 <> 0
SELECT many, scores(depth) FROM many
SELECT xmin, ctid, predict(depth) FROM many
SELECT classify(depth) FROM many WHERE label = 'mug'
SELECT part, classify(depth, 'shouting', 'vote') FROM many GROUP BY part
SELECT accuracy(label, predict(depth)) FROM many
SELECT id, view, depth FROM meshes, render_views(mesh, 2, 32)
SELECT n, (SELECT count(*) FROM (SELECT predict(depth) FROM many OFFSET 0) AS p WHERE predict > n) FROM unnest('{b,d}'::text[]) AS n
END

bulk='EXPLAIN SELECT predict(depth) FROM many'
like "$(sql "EXPLAIN CREATE TABLE vectors AS SELECT embed(mesh) FROM meshes")" Gather 'CREATE TABLE AS is parallel'
is "$(sql "SET max_parallel_workers = 0; SELECT count(predict(depth)) FROM many")" 144 'a plan runs without its workers'

for setting in "$serial" "SET min_parallel_table_scan_size = '1GB'" 'ALTER TABLE many SET (parallel_workers = 0)'; do
	like "$(sql "BEGIN; $setting; $bulk; ROLLBACK")" '^Seq Scan' "respected: $setting"
done
like "$(sql "LOAD 'pgshape'; SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0;
	EXPLAIN SELECT mesh_triangles(mesh), md5(label) FROM meshes")" '^Seq Scan' 'other queries are left alone'

large='FROM scans, generate_series(1, 100000000) AS n'
is "$(sql "EXPLAIN SELECT sum(n) $large" | grep -c JIT)" "$(sql 'SELECT pg_jit_available()::int')" 'and keep JIT'
while read -r query; do
	is "$(sql "EXPLAIN $query" | grep -c JIT)" 0 "which our costs do not set off: $query"
done <<END
SELECT classify(depth) $large
SELECT classify(mesh) FROM unnest(array_fill(NULL::mesh, '{1000}')) AS mesh
SELECT train_classifier(depth, label) FROM scans
SELECT label, train_encoder(depth) FROM scans GROUP BY label
END
finish
