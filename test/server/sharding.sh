#!/usr/bin/env bash
# examples/sharding gives the answers of one server, and moves no image or mesh to get them.
. "$(dirname "$0")/lib.sh"

load fixture.sql
for name in shard0 shard1; do
	start_server $name
	load ../../examples/sharding/shard.sql -h "$work/$name"
done
coordinator=(-d "coordinator_$$")
createdb "coordinator_$$"
load ../../examples/sharding/coordinator.sql "${coordinator[@]}" \
	-v host0="$work/shard0" -v host1="$work/shard1" -v dbname="$PGDATABASE"

copy() {
	psql -Xc "COPY ($1) TO STDOUT" | psql -Xq "${coordinator[@]}" -c "COPY $2 FROM STDIN"
}
copy 'TABLE parts' parts
copy 'SELECT part, id, depth FROM scans' scans
copy 'TABLE shape_classifiers' shape_classifiers
sql 'CALL publish_classifiers()' "${coordinator[@]}"
is "$(sql 'SELECT count(DISTINCT tableoid) FROM parts' "${coordinator[@]}")" 2 'both shards hold rows'

# agrees NAME SHARDED_QUERY SINGLE_QUERY REMOTE_PATTERN
agrees() {
	local expected remote
	expected=$(sql "$3")
	is "$(sql "$2" "${coordinator[@]}")" "$expected" "$1: the same as on one server"
	remote=$(sql "EXPLAIN (VERBOSE) $2" "${coordinator[@]}" | grep 'Remote SQL' | sed -E "s/'[^']{99,}'/''/g")
	is "$(grep -cE "Remote SQL: $4" <<<"$remote")" 2 "$1: runs on both shards"
	is "$(grep -cE 'SELECT (\w+, )*(mesh|depth)\b' <<<"$remote")" 0 "$1: no image or mesh travels"
}

agrees embedding 'SELECT id, vec FROM part_vectors ORDER BY id' \
	'SELECT id, embed(mesh) FROM parts ORDER BY id' 'SELECT id, vec FROM'
agrees predict 'SELECT view, label FROM scan_labels ORDER BY view' \
	'SELECT id, predict(depth) FROM scans ORDER BY id' '.* FROM public.scan_labels'
agrees classify 'SELECT * FROM object_labels ORDER BY 1' \
	'SELECT part, classify(depth) FROM scans GROUP BY part ORDER BY 1' '.* FROM public.object_labels'
agrees search "SELECT * FROM similar_parts(embed(generate_mesh(99, 'mug')), 5)" \
	"SELECT id, embed(mesh) <=> embed(generate_mesh(99, 'mug')) FROM parts ORDER BY 2, 1 LIMIT 5" \
	'.*ORDER BY.*<=>.*LIMIT 5'
finish
