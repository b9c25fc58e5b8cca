#!/usr/bin/env bash
# Dumps and binary COPY keep every value, model and answer.
. "$(dirname "$0")/lib.sh"

load stored.sql
sql "CREATE ROLE trainer_$$; GRANT INSERT ON \"3D shapes\".shape_classifiers TO trainer_$$"
expected=$(load fingerprint.sql)
like "$expected" 'classifiers\|2\|.*scans\|48\|.*airplaneAIRPLANE' 'the original has content'

# restores NAME COMMAND... runs the command against an empty database.
restores() {
	createdb "$1_$$"
	ok "$1: restores without an error" "${@:2}" -d "$1_$$"
	is "$(load fingerprint.sql -d "$1_$$")" "$expected" "$1: nothing has changed"
}

pg_dump -f "$work/plain"
restores plain psql -Xq -v ON_ERROR_STOP=1 -f "$work/plain"
is "$(sql "SELECT has_table_privilege('trainer_$$', '\"3D shapes\".shape_classifiers', 'INSERT')" -d "plain_$$")" \
	t 'a grant on a model table is kept'

pg_dump -Fc -f "$work/custom"
restores custom pg_restore --exit-on-error "$work/custom"

pg_dump -Fd -j3 -f "$work/directory"
restores parallel pg_restore --exit-on-error -j3 "$work/directory"

createdb "binary_$$"
pg_restore --schema-only -d "binary_$$" "$work/custom"
for table in '"3D shapes".shape_'{encoders,classifiers} parts scans others; do
	psql -Xc "COPY $table TO STDOUT (FORMAT binary)" |
		psql -Xq -d "binary_$$" -c "COPY $table FROM STDIN (FORMAT binary)"
done
sql 'REFRESH MATERIALIZED VIEW decisions' -d "binary_$$"
is "$(load fingerprint.sql -d "binary_$$")" "$expected" 'binary COPY changes nothing'

is "$(PGOPTIONS='-c extra_float_digits=-10 -c bytea_output=escape' load fingerprint.sql)" "$expected" \
	'no text form depends on a setting'
finish
