#!/usr/bin/env bash
# docs/reference.md has every function, argument, option, type, table and setting, and no others.
. "$(dirname "$0")/lib.sh"

sql 'CREATE TABLE page (n serial, line text); CREATE TABLE options (name text)'
sed 's/\\/\\\\/g' docs/reference.md | psql -Xq -c 'COPY page (line) FROM STDIN'
grep -rhoP '\{"\K[a-z_]+(?=", OPTION_)' src | psql -Xq -c 'COPY options FROM STDIN'

sql "CREATE VIEW members AS SELECT objid AS oid, classid FROM pg_depend
		WHERE deptype = 'e' AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'pgshape');

	-- Users do not call what only serves a type, an operator, an aggregate or the planner.
	CREATE VIEW functions AS SELECT proname AS name, proargnames AS arguments FROM pg_proc
		JOIN members USING (oid)
		WHERE classid = 'pg_proc'::regclass AND proname !~ '^shapevec(_to_.*)?$|_combine$'
			AND prorettype <> 'trigger'::regtype AND obj_description(oid, 'pg_proc') NOT LIKE 'part of %'
			AND oid NOT IN (SELECT refobjid FROM pg_depend WHERE refclassid = 'pg_proc'::regclass AND (
				classid IN ('pg_type'::regclass, 'pg_operator'::regclass, 'pg_amproc'::regclass)
				OR objid IN (SELECT aggfnoid FROM pg_aggregate)))
			AND oid NOT IN (SELECT prosupport FROM pg_proc);

	CREATE VIEW entries AS SELECT line, split_part(line, '|', 2) AS subject FROM page WHERE line LIKE '| %';
	CREATE VIEW examples AS SELECT line FROM (
		SELECT line, count(*) FILTER (WHERE line LIKE '\`\`\`%') OVER (ORDER BY n) AS fences FROM page
	) AS lines WHERE fences % 2 = 1;
	CREATE FUNCTION calls(text, name) RETURNS boolean RETURN \$1 ~ ('\m' || \$2 || '\(');
	CREATE FUNCTION names(text, text) RETURNS boolean RETURN \$1 ~ ('\m' || \$2 || '\M')"

none() {
	is "$(sql "SELECT coalesce(string_agg(DISTINCT name::text, ' '), 'none') FROM ($1) AS found")" none "$2"
}

is "$(sql 'SELECT count(DISTINCT name) > 60 AND (SELECT count(*) > 80 FROM options) FROM functions')" t \
	'the functions and options are found'
none 'SELECT name FROM functions WHERE NOT EXISTS (SELECT FROM entries WHERE calls(subject, name))' \
	'every function has an entry'
none 'SELECT name FROM functions WHERE NOT EXISTS (SELECT FROM examples WHERE calls(line, name))' \
	'and an example'
none "SELECT name || '.' || argument AS name FROM functions, unnest(arguments) AS argument
	WHERE NOT EXISTS (SELECT FROM entries WHERE names(line, argument)
		AND (calls(subject, name) OR name LIKE '%\_options'))" 'its entry names every argument and column'
none "SELECT found[1] AS name FROM entries, regexp_matches(subject, '\`(\w+)\(', 'g') AS found
	EXCEPT SELECT name FROM functions" 'no entry is of a function that is gone'
none "SELECT name FROM (TABLE options UNION SELECT option FROM model_options()) AS known
	WHERE NOT EXISTS (SELECT FROM entries WHERE names(subject, name))" 'every option has an entry'
none "SELECT name FROM (
		SELECT typname AS name FROM pg_type JOIN members USING (oid) WHERE typcategory <> 'A'
		UNION SELECT relname FROM pg_class JOIN members USING (oid)
		UNION SELECT name FROM pg_settings, model_options() WHERE name LIKE 'pgshape.%') AS known
	WHERE NOT EXISTS (SELECT FROM entries WHERE names(subject, name))" 'so has every type, table and setting'
finish
