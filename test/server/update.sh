#!/usr/bin/env bash
# A database of each release lasts, whether it is updated in place or restored from its dump.
. "$(dirname "$0")/lib.sh"

export PGOPTIONS="$PGOPTIONS -c search_path=public,\"3D\\ shapes\""

is "$(sha256sum <"$BUILD/pgshape--0.1.0.sql")" '5df9c1f2b95a6726c7dd83b27747c145d94088ee95493b915b2f5cce03e434bb  -' \
	'the script of 0.1.0 is as it was released'

restore() {
	psql -Xq -v ON_ERROR_STOP=1 -o /dev/null -f "$1"
}

# Every row of a dump, each after its table's name and columns, in one order.
rows() {
	awk '$0 == "\\." { table = "" } table { print table, $0 } /^COPY / { table = $0 }' | LC_ALL=C sort | md5sum
}

check() {
	is "$(pg_dump | rows)" "$(rows <"$dump")" "$1: every value is as it was stored"
	is "$(sql "SELECT count(*) > 30 AND bool_and(abs(old.probability - new.probability) < 0.02)
			AND bool_and(abs(familiarity(k.scores) - familiarity(a.scores)) < 0.02)
		FROM kept k JOIN answers a USING (question), ranking(k.scores) old, ranking(a.scores) new
		WHERE old.label = new.label")" t "$1: the models answer as they did"
	is "$(sql "SELECT count(*) FROM parts JOIN kept_vectors k USING (id) WHERE (parts.vec <=> k.vec) < 0.001")" \
		6 "$1: the generated column has the same vectors"
	is "$(sql "SELECT accuracy(label, predict(mesh, model)) FROM parts, (
			SELECT encode(CASE at WHEN 0 THEN rest ELSE overlay(rest PLACING shape_encoder_send(builtin_encoder())
				FROM at FOR 0) END, 'hex')::shape_classifier AS model FROM on_builtin OFFSET 0) AS whole")" \
		1 "$1: a classifier on the built-in encoder loads"
	is "$(sql "BEGIN; INSERT INTO parts VALUES (7, 'mug', generate_mesh(1, 'mug'));
		REFRESH MATERIALIZED VIEW measures;
		SELECT count(*), (SELECT count(reports.*) FROM reports) FROM measures; ROLLBACK")" \
		'7|3' "$1: its views and columns work"
	! grep -q '^CREATE VIEW public.promises' "$dump" ||
		is "$(sql 'BEGIN READ ONLY; SELECT promise FROM promises WHERE holds IS NOT TRUE')" '' "$1: its promises hold"
}

# With --binary-upgrade, a dump spells out each member of an extension. Object ids may differ.
objects() {
	pg_dump --schema-only --binary-upgrade --schema='"3D shapes"' --extension=pgshape |
		grep -v 'binary_upgrade_set_\|frozenxid\|^\\\(un\)\?restrict' |
		sed -E "/create_empty_extension|^WHERE oid/s/[0-9]{5,}/OID/g"
}

createdb "fresh_$$"
sql 'CREATE SCHEMA "3D shapes"; CREATE EXTENSION pgshape SCHEMA "3D shapes"' -d "fresh_$$"
PGDATABASE=fresh_$$ objects >"$work/fresh"
like "$(grep -c '^CREATE FUNCTION' "$work/fresh")" '^[0-9]{3}$' 'a fresh database has objects to compare'

for dump in test/samples/*.dump; do
	version=$(basename "$dump" .dump)

	PGDATABASE=updated_${version}_$$
	createdb
	sed "s/^\(CREATE EXTENSION .*\);/\1 VERSION '$version';/" "$dump" >"$work/old.sql"
	ok "$version installs" restore "$work/old.sql"
	is "$(sql "SELECT extversion FROM pg_extension WHERE extname = 'pgshape'")" "$version" "as $version"
	check "$version before the update"
	ok "$version updates" sql 'ALTER EXTENSION pgshape UPDATE'
	check "$version updated"
	ok "$version updated: it has the objects of a fresh database" diff "$work/fresh" <(objects)

	PGDATABASE=restored_${version}_$$
	createdb
	ok "the dump of $version restores" restore "$dump"
	check "$version restored"
	ok "$version restored: it has the objects of a fresh database" diff "$work/fresh" <(objects)
done
finish
