#!/usr/bin/env bash
# examples/sharding gives the answers of one server, and moves no image or mesh to get them.
. "$(dirname "$0")/lib.sh"

load fixture.sql
for name in shard0 shard1; do
	start_server $name
	load ../../examples/sharding/shard.sql -h "$work/$name" >/dev/null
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

copy 'SELECT id, id, label, mesh FROM parts' library
sql "SELECT catalog_create('library'); INSERT INTO library (id, path, mesh) SELECT id, id, mesh FROM parts" >/dev/null
query=$(sql "SELECT mesh_transform(mesh, '{{0,1,0},{-1,0,0},{0,0,1}}') FROM parts ORDER BY id LIMIT 1")
for search in "5, 'shape'" "5, 'size'" "1, 'part'"; do
	expected=$(sql "SELECT * FROM catalog_search('library', '$query'::mesh, $search, options => '{\"rerank\": false}')")
	is "$(sql "SELECT * FROM search_library('$query', $search)" "${coordinator[@]}")" "${expected:-some rows}" \
		"catalog_search on the shards, with $search: the same as on one server"
done

# Now "default" shouts on the coordinator only. Each query is the first of its connection.
sql "UPDATE shape_classifiers SET classifier = (SELECT classifier FROM shape_classifiers WHERE name = 'shouting');
	INSERT INTO shape_encoders SELECT 'here', classifier_encoder('default')" "${coordinator[@]}"
while read -r query; do
	like "$(sql "SET enable_partitionwise_aggregate = on; $query" "${coordinator[@]}")" '^[A-Z[:space:]]+$' \
		"a name means the coordinator's model: $query"
done <<'END'
SELECT classify(depth) FROM scans_0
SELECT classify(depth, 'default', 'vote') FROM scans_0 GROUP BY object_id
SELECT classify(depth, 'default') FROM scans GROUP BY object_id
SELECT classify(depth) FROM scans_0 JOIN parts_0 ON id = object_id
SELECT predict(depth) FROM scans_0 WHERE predict(depth) IN ('MUG', 'CHAIR', 'AIRPLANE')
END
is "$(sql "SELECT train_classifier(mesh, label, '{\"encoder\": \"here\", \"views\": 2}') IS NULL FROM parts_0" "${coordinator[@]}")" \
	f 'and so does the name of an encoder in training'
by_value="SELECT classify(depth, (SELECT classifier FROM shape_classifiers LIMIT 1)) FROM scans_0"
like "$(sql "EXPLAIN (VERBOSE) $by_value" "${coordinator[@]}")" 'Remote SQL: SELECT public.classify' \
	'a model that is given as a value goes to the shard'
like "$(sql "$by_value" "${coordinator[@]}")" '^[A-Z]+$' 'and is used there'
finish
