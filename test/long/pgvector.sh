#!/usr/bin/env bash
# The index recipe, exactly as docs/search.md gives it, on PostgreSQL 18 with pgvector.
. "$(dirname "$0")/../server/lib.sh"

PG_CONFIG=$(scripts/postgres18)
export PG_CONFIG
start_server indexed
export PGHOST=$work/indexed

sql "CREATE EXTENSION pgshape;
     CREATE TABLE catalog AS
     SELECT id, CASE WHEN id % 5 = 0 THEN 'rare' ELSE 'usual' END AS family, embed(generate_mesh(id), 'v2') AS vec
     FROM generate_series(1, 600) id;
     CREATE TABLE queries AS SELECT embed(generate_mesh(id), 'v2') AS query FROM generate_series(601, 620) id"
# shellcheck disable=SC2016
recipe=$(sed -n '/^```pgsql/,/^```$/{/```/!p}' docs/search.md)
ok 'the recipe runs, with both extensions in one schema' sql "$recipe"

# The table is too small for the planner to want the index.
settings="$(grep '^SET' <<<"$recipe")
          SET enable_seqscan = off;"
like "$(sql "$settings EXPLAIN SELECT n.* FROM queries, nearest(query, 'rare') n")" \
	'Index Scan using catalog' 'the query can use the index'
for family in usual rare; do
	is "$(sql "$settings
		SELECT count(*), avg((distance <= tenth)::int) >= 0.95
		FROM queries, nearest(query, '$family'),
		     LATERAL (SELECT vec <=> query FROM catalog WHERE family = '$family'
		              ORDER BY 1 OFFSET 9 LIMIT 1) exact (tenth)")" '200|t' "recall among $family rows"
done
fails "$settings SELECT n.* FROM queries, nearest(query::real[]::shapevec, 'usual') n" \
	'plain numbers' 'a query from elsewhere is refused'

like "$(psql -XAt -v shapes=200 -v queries=3 -f eval/search_index.sql 2>&1)" \
	'index\|(1.000|0.9).*exact scan\|1.000' 'the evaluation of the index runs'
finish
