#!/usr/bin/env bash
# Every function meets NULLs, extremes and damaged values, with an empty search path. Each call must
# give an answer or an error that is meant for users.
. "$(dirname "$0")/lib.sh"

start_server own
export PGHOST=$work/own
load stored.sql
load sweep.sql -v damaged="${DAMAGED:-3}"
sql "SELECT format('SELECT %L, count(result::text) FROM (%s) AS call;', proname, query)
	FROM calls ORDER BY function, place, case_id" >"$work/calls"
ok 'there are calls to make' test "$(wc -l <"$work/calls")" -gt 2000
is "$(sql 'SELECT DISTINCT type FROM arguments WHERE type NOT IN (SELECT type FROM cases)')" '' \
	'there are values of every type'
is "$(sql "SELECT format('SELECT count(*) FROM (%s OFFSET 0) AS call WHERE result::text IS NULL;', query) FROM sound_calls" |
	psql -XqAt -v ECHO=errors -o /dev/null 2>&1)" '' 'sound values reach the work of every function'

PGOPTIONS='-c search_path= -c statement_timeout=60s' \
	psql -XqAt -v ECHO=errors -v VERBOSITY=verbose -o "$work/answers" -f "$work/calls" 2>"$work/errors" || :
is $(($(wc -l <"$work/answers") + $(grep -ac '^psql:.*ERROR: ' "$work/errors"))) "$(wc -l <"$work/calls")" \
	'each call gives an answer or an error'
is "$(grep -a -A1 'terminated by signal' "$PGHOST/log")" '' 'no call crashes the server'

# Bad data, limits, unsupported input, values that do not belong together, unknown names.
expected='22...|54000|0A000|42804|42704|42602|42809|42P01|3F000|P0002'
is "$(awk -v expected="ERROR:  ($expected):" '/ERROR:/ { error = $0 ~ expected ? "" : $0 }
	/STATEMENT:/ && error { print substr(error, 1, 200); print }' "$work/errors" | head -n 40)" '' \
	'no call hangs or gives an internal error'
finish
