#!/usr/bin/env bash
# A catalog gives the same answers with pgvector installed after it, before it, and dropped again.
. "$(dirname "$0")/../server/lib.sh"

PG_CONFIG=$(scripts/postgres18)
export PG_CONFIG
start_server indexed
export PGHOST=$work/indexed

# A low fill factor gives few rows the pages from which the index is used.
sql "CREATE EXTENSION pgshape; SELECT catalog_create('parts'); ALTER TABLE parts SET (fillfactor = 10);
	INSERT INTO parts (path, label, mesh) SELECT i, i % 50, generate_mesh(i) FROM generate_series(1, 420) i;
	CREATE ROLE alice; GRANT SELECT ON parts TO alice;
	ALTER TABLE parts ENABLE ROW LEVEL SECURITY; CREATE POLICY rare ON parts USING (label = '1')" >/dev/null

# The index may miss a far candidate, and that moves distances on the neighbour graph a little.
answers="SELECT md5(string_agg(hit::text, ''))
	FROM generate_series(1, 10) q, catalog_search('parts', q, options => '{\"rerank\": false}') hit;"
indexes="SELECT count(*) FROM pg_indexes WHERE indexdef LIKE '%hnsw%'"
expected=$(sql "$answers")

sql "CREATE SCHEMA \"Other place\"; CREATE EXTENSION vector SCHEMA \"Other place\"; SET ROLE alice;
	SELECT catalog_create('parts')" >/dev/null
is "$(sql "$indexes")" 0 'only the owner adds the index'
sql "SELECT catalog_create('parts'); ALTER INDEX parts_shape_vec_idx RENAME TO renamed; SELECT catalog_create('parts')" >/dev/null
is "$(sql "$indexes")" 1 'and only once'
is "$(sql "BEGIN READ ONLY; $answers SELECT pg_stat_get_xact_numscans('renamed'::regclass); SHOW hnsw.ef_search; SHOW enable_sort" | xargs)" \
	"$expected 10 40 on" 'the index is used, gives the same answers, and leaves the settings alone'
is "$(sql "SELECT count(*) >= 97 FROM generate_series(1, 10) q, LATERAL (SELECT id FROM catalog_search('parts', q)
	INTERSECT SELECT id FROM catalog_search('parts', q, options => '{\"exact\": true}')) both_ways")" t \
	'the second stage finds the same rows from its candidates'

rare="SET ROLE alice; SELECT count(*) FROM catalog_search('parts', 1, 8)"
is "$(sql "$rare")" 8 'a role that cannot use pgvector gets its answer'
is "$(sql "GRANT USAGE ON SCHEMA \"Other place\" TO alice; $rare")" 8 'a policy that hides most rows still gives top rows'
is "$(sql "BEGIN; DELETE FROM parts WHERE id > 12; SELECT count(*) FROM catalog_search('parts', 1)")" 10 \
	'and so does an index full of dead rows'

createdb restored
"$("$PG_CONFIG" --bindir)/pg_dump" | psql -Xq -v ON_ERROR_STOP=1 restored >/dev/null
is "$(sql "$indexes; $answers" -d restored | xargs)" "1 $expected" 'a dump restores the index'
is "$(sql "SELECT catalog_create('later'); $indexes" | xargs)" 'later 2' 'a new catalog has it from the start'
is "$(sql "DROP EXTENSION vector CASCADE; $answers")" "$expected" 'a catalog outlives pgvector'
finish
