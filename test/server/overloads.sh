#!/usr/bin/env bash
# Drivers send parameters with no type. A new overload must not take over such a call of a released
# function, or make it ambiguous.
. "$(dirname "$0")/lib.sh"

sql "DROP EXTENSION pgshape; CREATE EXTENSION pgshape VERSION '0.1.0'"
psql -Xq -v ON_ERROR_STOP=1 <<'SQL'
SET client_min_messages = warning;

-- The function that a call means, or NULL if it is refused.
CREATE FUNCTION meaning(call text) RETURNS oid LANGUAGE plpgsql AS $$
DECLARE
	meant oid;
BEGIN
	EXECUTE format('CREATE TEMP VIEW probe AS SELECT 1 FROM (SELECT %s) result', call);
	SELECT refobjid INTO meant FROM pg_depend JOIN pg_rewrite r ON r.oid = objid
	WHERE ev_class = 'probe'::regclass AND refclassid = 'pg_proc'::regclass;
	DROP VIEW probe;
	RETURN meant;
EXCEPTION WHEN syntax_error_or_access_rule_violation OR feature_not_supported THEN
	RETURN NULL;
END $$;

-- With each number of arguments, one of them untyped, or all that may be.
CREATE TABLE calls AS
SELECT call, meaning(call) AS meant FROM (
	SELECT DISTINCT format('%I(%s)', proname, string_agg(CASE
			WHEN type = 'anyarray'::regtype THEN 'NULL::int[]'
			WHEN untyped IN (0, place) THEN 'NULL'
			ELSE 'NULL::' || type::regtype END, ', ' ORDER BY place)) AS call
	FROM pg_proc p JOIN pg_depend ON objid = p.oid AND deptype = 'e',
		generate_series((pronargs - pronargdefaults)::int, pronargs) given, generate_series(0, given) untyped,
		unnest(proargtypes) WITH ORDINALITY a (type, place)
	WHERE place <= given AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'pgshape')
		AND NOT 'internal'::regtype = ANY (proargtypes) AND prorettype NOT IN ('cstring'::regtype, 'internal'::regtype)
	GROUP BY p.oid, given, untyped) written;

ALTER EXTENSION pgshape UPDATE;
SQL

is "$(sql 'SELECT count(meant) > 300 FROM calls')" t 'the calls of 0.1.0 are found'
is "$(sql "SELECT coalesce(string_agg(call, '; '), 'none') FROM calls WHERE meant <> coalesce(meaning(call), 0)")" none \
	'each means what it did'
finish
