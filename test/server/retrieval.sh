#!/usr/bin/env bash
# retrieval() keeps to work_mem, however many pairs it ranks, and leaves no file.
. "$(dirname "$0")/lib.sh"

# Each of 1,000 queries has 99 relevant items, at the ranks 100 to 198. The pairs take 29 MB.
sql 'CREATE TABLE items AS SELECT id, (id % 10)::text AS label FROM generate_series(1, 1000) AS id; ANALYZE items'
query="SELECT (r).first_tier, (r).second_tier FROM (SELECT retrieval(q.id, q.label, c.id, c.label,
	CASE WHEN c.label = q.label THEN 1 WHEN c.id % 10 = (q.id + 1) % 10 AND c.id > 10 THEN 0 ELSE 2 END) AS r
	FROM items q, items c) AS measured"

open_session
cap_memory 20
is "$(ask "$query")" '0|1' 'a million pairs are ranked in 20 MB'
like "$(ask "SET temp_file_limit = '1MB'; $query")" 'exceeds .?temp_file_limit' 'the rest is in temporary files'
is "$(compgen -G "$PGHOST/data/base/pgsql_tmp/pgsql_tmp$backend.*")" '' 'which are removed'
finish
