#!/usr/bin/env bash
# The extension installs beside a user's own functions and operators, and calls none of them.
. "$(dirname "$0")/lib.sh"

namesakes=$(sql "SELECT DISTINCT format('CREATE FUNCTION %I(point) RETURNS int RETURN 0;', proname)
	FROM pg_proc WHERE pronamespace = 'public'::regnamespace")
sql "DROP EXTENSION pgshape; $namesakes"
ok 'beside functions of the same names' sql 'CREATE EXTENSION pgshape; DROP EXTENSION pgshape'

# Each of these fits some call better than PostgreSQL's own does.
trap="LANGUAGE plpgsql AS 'BEGIN RAISE ''a function of the user was called''; END'"
for arguments in text text,text text,int,text text,int text,text,text,int text,int,text,text,text \
	text,int,text,text 'VARIADIC text[]' regprocedure; do
	sql "CREATE FUNCTION format(text, $arguments) RETURNS text $trap"
done
sql "CREATE FUNCTION unnest(text[]) RETURNS SETOF text $trap"
for operator in 'real >= int' 'numeric * bigint' 'numeric / bigint' 'float8 / bigint'; do
	read -r left name right <<<"$operator"
	sql "CREATE OR REPLACE FUNCTION trap($left, $right) RETURNS $left $trap;
		CREATE OPERATOR $name (LEFTARG = $left, RIGHTARG = $right, FUNCTION = trap)"
done
ok 'beside rivals of built-in functions' sql 'CREATE EXTENSION pgshape'
is "$(sql "SELECT count(*) FROM pg_depend JOIN pg_operator ON (refclassid, refobjid) = (pg_operator.tableoid, oid)
	WHERE oprcode::text LIKE '%trap'")" 0 'nothing of ours uses their operators'
fails "SELECT model_info('absent')" 'no classifier, encoder or locator is named' 'nor their functions'
finish
