#!/usr/bin/env bash
# For five minutes, eight clients write to a catalog and search it, and a load is killed half way.
# The search data and the duplicates must then be those of a catalog that is built anew.
. "$(dirname "$0")/../server/lib.sh"

seconds=${SOAK_SECONDS:-300}
sql "SELECT catalog_create('parts')" >/dev/null
mkdir "$work/files"
sql "SELECT i, upper(encode(mesh_write(generate_mesh(i), 'stl'), 'hex')) FROM generate_series(1000, 1199) i" -F ' ' |
	while read -r name hex; do basenc -d --base16 <<<"$hex" >"$work/files/$name.stl"; done

# Few paths and few shapes, so that clients meet on one row, and many rows are copies.
part="mesh_transform(generate_mesh(:n % 10), ARRAY[[cos(:m), sin(:m), 0], [-sin(:m), cos(:m), 0], [0, 0, 1]])"
write="INSERT INTO parts (path, mesh) VALUES (:n, $part) ON CONFLICT (folder, path) DO UPDATE SET mesh = excluded.mesh;"
scripts=()
job() {
	printf '%s\n' '\set n random(1, 40)' '\set m random(1, 6)' "${@:3}" >"$work/$1"
	scripts+=(-f "$work/$1@$2")
}
job write 8 "$write"
job undo 2 'BEGIN;' "$write" 'ROLLBACK;'
job delete 3 "DELETE FROM parts WHERE folder = '' AND path = :n::text;"
job mark 2 "UPDATE parts SET missing = CASE WHEN :m = 1 THEN now() END WHERE folder = '' AND path = :n::text;"
job search 4 "SELECT count(*) FROM catalog_search('parts', $part, 2, ('{shape,size,part}'::text[])[:m % 3 + 1]);"
job duplicates 1 "SELECT count(*) FROM catalog_duplicates('parts');"

pgbench -n -c 8 -T "$seconds" "${scripts[@]}" >"$work/report" 2>&1 &
pgbench=$!
sleep $((seconds / 2))
"$BUILD/pgshape" load "$work/files" --table parts >/dev/null 2>&1 &
loader=$!
wait_for "SELECT count(*) >= 10 FROM parts WHERE folder <> ''"
kill -KILL $loader
wait $loader 2>/dev/null || :
status=0
wait $pgbench || status=$?

sed -n 's/^number of transactions actually processed/# transactions/p' "$work/report"
is "$status$(grep -i error "$work/report")" 0 'no client gets an error'
is "$(sql "SELECT count(*) BETWEEN 10 AND 199 FROM parts WHERE folder <> ''")" t 'the load was cut short'
sql "SELECT catalog_create('rebuilt');
	INSERT INTO rebuilt (id, folder, path, mesh, missing) SELECT id, folder, path, mesh, missing FROM parts" >/dev/null
state() {
	sql "SELECT id, md5((shape_size, shape_vec, shape_sketch, shape_data)::text) FROM $1 ORDER BY id;
		SELECT * FROM catalog_duplicates('$1')"
}
is "$(state parts)" "$(state rebuilt)" 'the search data and the duplicates equal those of a rebuild'
finish
