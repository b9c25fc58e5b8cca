#!/usr/bin/env bash
# STEP files through SQL: parts, limits, cancels, the fork server, and a build without OpenCASCADE.
. "$(dirname "$0")/lib.sh"

cp test/cad/*.step "$work"
gzip -k "$work/wedge.step"
head -c 900 "$work/wedge.step" >"$work/cut.step"
chmod a+r "$work"/*
read_sql() {
	echo "pg_read_binary_file('$work/$1')"
}
wedge="mesh_triangles(mesh_read($(read_sql wedge.step)))"

is "$(sql "SELECT mesh_unit(m), round(mesh_volume(m)::numeric, 5) FROM mesh_read($(read_sql wedge.step.gz)) m")" \
	'inch|1.00000' 'a gzipped file'
is "$(sql "SELECT name, quantity FROM mesh_parts($(read_sql cart.step))" | xargs)" 'seat|1 wheel|4' 'parts'
like "$(sql "SET client_min_messages = notice; SELECT mesh_read($(read_sql cart.step)) IS NULL" 2>&1)" \
	'NOTICE: .*hidden bodies: 1' 'what is left out is told'
fails "SELECT mesh_read($(read_sql cut.step))" 'STEP file is truncated' 'a cut file'
fails "SELECT mesh_read($(read_sql pair.step))" 'outside file "wedge.step"' \
	'a file beside it on the server is not opened'
fails "SELECT mesh_read(convert_to('ISO-10303-21;ENDSEC;DATA;#1=A(' || repeat(',', 80000000), 'UTF8'))" \
	'more memory than the limit' 'a huge file'

# The wedge again and again, as so many solids: minutes of work.
sql "CREATE TABLE slow AS SELECT convert_to(replace(replace(pg_read_file('$work/wedge.step'),
	'(#16)', '(' || string_agg('#' || i, ',') || ')'),
	'#16=', string_agg('#' || i || '=FACETED_BREP('''',#17);', '') || '#16='), 'UTF8') AS file
	FROM generate_series(1000, 400000) i"

# session STATEMENTS runs them in one backend, where "\! $CHILDREN" lists its living children.
export CHILDREN='pgrep -r R,S,D -P'
session() {
	psql -XqAt 2>&1 <<<"SELECT pg_backend_pid() AS pid \\gset
		\\setenv BACKEND :pid
		$1"
}
# shellcheck disable=SC2016
children='\! $CHILDREN $BACKEND'

like "$(session "SELECT $wedge;
	$children
	SET statement_timeout = 500;
	SELECT mesh_read(file) FROM slow;
	RESET statement_timeout;
	SELECT $wedge;
	$children" | xargs)" '^4 [0-9]+ ERROR: canceling statement due to statement timeout 4 [0-9]+$' \
	'a cancel ends the work, and only the fork server stays'
is "$(session "SELECT $wedge;
	$children | xargs kill -KILL
	SELECT $wedge;" | xargs)" '4 4' 'a fork server that has died is replaced'

gone() {
	local deadline=$((SECONDS + 60))
	while ps -o stat= -p "$1" | grep -qv Z; do
		((SECONDS < deadline)) || return 1
		sleep 0.05
	done
}
ok 'it ends with its backend' gone "$(session "SELECT $wedge \\gset
	$children")"

start_server own
export PGHOST=$work/own
program=$PGHOST/root$("$PG_CONFIG" --pkglibdir)/pgshape_cad
sql 'CREATE EXTENSION pgshape'
printf '#!/bin/sh\nexit 127\n' >"$program"
fails "SELECT $wedge" 'could not start the importer' "OpenCASCADE's libraries are not installed"
rm "$program"
fails "SELECT $wedge" 'cannot read STEP or IGES files: it lacks OpenCASCADE' 'a build without it'
like "$(make -n all OCCT_INCLUDE=/nonexistent 2>&1)" 'OpenCASCADE was not found' 'which make says'
finish
