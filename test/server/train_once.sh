#!/usr/bin/env bash
# A model in a subquery is trained once, however often the plan reads it.
. "$(dirname "$0")/lib.sh"

# The two kinds of vector, 20 of each, have opposite labels. seen() warns of each row that is trained
# on, in a worker too.
sql "CREATE TABLE vectors AS
	SELECT id, id % 2 AS kind, ((id + id / 2) % 2)::text AS label, ARRAY[id / 2 % 2, 1 - id / 2 % 2]::shapevec AS vec
	FROM generate_series(1, 40) AS id;
	CREATE TABLE scans AS SELECT view, depth FROM render_views(generate_mesh(1, 'mug'), 6, 48);
	ANALYZE vectors, scans;
	CREATE FUNCTION seen(int) RETURNS boolean LANGUAGE plpgsql STABLE PARALLEL SAFE
		AS 'BEGIN RAISE WARNING ''seen''; RETURN true; END';
	CREATE VIEW model AS SELECT train_classifier(vec, label) FILTER (WHERE seen(id)) AS c FROM vectors WHERE kind = 0;
	CREATE VIEW models AS SELECT kind, train_classifier(vec, label) FILTER (WHERE seen(id)) AS c FROM vectors GROUP BY kind"

# trains ROWS ANSWER NAME STATEMENTS. Each query is the first of its connection, and so is planned
# while the library is being loaded.
trains() {
	is "$(sql "$4" 2>"$work/warnings" || cat "$work/warnings"), from $(grep -c seen "$work/warnings") rows" \
		"$2, from $1 rows" "$3"
}
right='count(*) FILTER (WHERE predict(vec, c) = label)'
underrated="length(label) = 1 AND kind + 0 = 0"

trains 20 20 'on the inner side of a nested loop' \
	"WITH m AS (TABLE model) SELECT $right FROM vectors, m WHERE $underrated"
trains 6 6 'an encoder there' \
	"SELECT count(embed(depth, e)) FROM scans,
	(SELECT train_encoder(depth, '{\"words\": 2, \"samples\": 200}') FILTER (WHERE seen(view)) AS e FROM scans) m
	WHERE view + 0 = view"
trains 20 20 'in a subquery that depends on the outer row' \
	"SELECT count(*) FROM vectors WHERE label = (SELECT predict(vec, c) FROM model)"
trains 20 20 'beside an outer column in one expression' \
	"SELECT count(*) FROM vectors v WHERE label =
	(SELECT predict(v.vec, train_classifier(vec, label) FILTER (WHERE seen(id))) FROM vectors WHERE kind = 0)"
model='train_classifier(vec, label) FILTER (WHERE seen(id))'
trains 20 20 'beside an outer column in HAVING' \
	"SELECT count(*) FROM vectors v WHERE EXISTS (SELECT FROM vectors WHERE kind = 0 HAVING predict(v.vec, $model) = v.label)"
trains 40 40 'and in that of groups' \
	"SELECT count(*) FROM vectors v WHERE kind + 1 =
	(SELECT kind + 1 FROM vectors GROUP BY kind + 1 HAVING v.label = (SELECT predict(v.vec, $model)))"
trains 40 40 'beside an outer column and a volatile call in the columns of groups' \
	"SET enable_memoize = off; SELECT count(DISTINCT r) FROM vectors v, LATERAL (SELECT kind * 2 + 1 AS odd, random() AS r,
	predict(v.vec, $model) AS answer FROM vectors GROUP BY kind * 2 ORDER BY 1 OFFSET 0) m WHERE odd = v.kind * 2 + 1 AND answer = v.label"
trains 40 40 'once for each value, though a column is volatile' \
	"SET enable_memoize = off; SELECT count(DISTINCT r) FILTER (WHERE predict(vec, c) = label) FROM vectors v,
	LATERAL (SELECT random() AS r, $model AS c FROM vectors WHERE kind = v.kind GROUP BY kind) m"
trains 80 40 'with grouping sets' \
	"SELECT count(*) FROM vectors v WHERE label = (SELECT predict(v.vec, c) FROM
	(SELECT kind, $model AS c FROM vectors GROUP BY GROUPING SETS ((kind), (kind + 2)) OFFSET 0) m WHERE kind = v.kind)"
trains 40 40 'a model for each group, in a join' \
	"SET enable_hashjoin = off; SET enable_mergejoin = off; SET enable_material = off;
	SELECT $right FROM vectors LEFT JOIN models USING (kind)"
trains 40 40 'a model for each group, looked up for each row' \
	"SELECT count(*) FROM vectors v WHERE label = predict(vec, (SELECT c FROM models WHERE kind = v.kind))"
trains 40 40 'a lateral subquery trains once for each value that it is given' \
	"SET enable_memoize = off; SELECT $right FROM vectors v, LATERAL (SELECT train_classifier(vec, label) FILTER (WHERE seen(id)) AS c
	FROM vectors WHERE kind::text = (SELECT v.kind::text)) m"
trains 800 40 'but each time, if it is volatile' \
	"SET enable_memoize = off; SELECT $right FROM vectors v, LATERAL (SELECT train_classifier(vec, label) FILTER (WHERE seen(id)) AS c
	FROM vectors WHERE kind = v.kind AND random() < 2) m"
trains 20 60 'in a recursive query' \
	"WITH RECURSIVE r (n, hits) AS (SELECT 0, 0::bigint UNION ALL
		SELECT n + 1, hits + (SELECT $right FROM vectors, model WHERE id > -n) FROM r WHERE n < 3)
	SELECT max(hits) FROM r"
trains 60 '0 1 0 1' 'a model of the last step of a recursion is trained anew' \
	"WITH RECURSIVE r (n, answer) AS (SELECT 0, '0' UNION ALL
		SELECT n + 1, predict('[0,1]'::shapevec, c) FROM (
			SELECT max(n) AS n, train_classifier(vec, label) FILTER (WHERE seen(id)) AS c
			FROM (TABLE r) last JOIN vectors ON kind = 1 - answer::int WHERE n < 3) m WHERE n < 3)
	SELECT string_agg(answer, ' ' ORDER BY n) FROM r"
trains 20 20 'in an UPDATE' "BEGIN; UPDATE vectors SET label = 'as ' || predict(vec, c) FROM model WHERE $underrated;
	SELECT count(*) FROM vectors WHERE label = 'as ' || id / 2 % 2; ROLLBACK"

workers='SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0; SET parallel_leader_participation = off'
trains 20 20 'not again in each worker' "$workers; SELECT $right FROM vectors, model"
as_value='SELECT count(*) FROM vectors WHERE predict(vec, (TABLE model)) = label'
trains 20 20 'a scalar subquery' "$workers; $as_value"
like "$(sql "$workers; EXPLAIN $as_value")" 'Gather.*Parallel[^'$'\n'']*'$'\n'' *Filter: [^'$'\n'']*predict' \
	'whose model the workers share'

# Rows of 2 MB, of which none can be kept beside another, each asked for twice.
trains $((2 * 40 * 40)) 80 'past maintenance_work_mem, the answers are still right' \
	"SET maintenance_work_mem = '1MB';
	SELECT count(*) FILTER (WHERE (predict(vec, c) = label) AND padding LIKE v.id || 'x%')
	FROM (SELECT vectors.* FROM generate_series(1, 2) n, vectors ORDER BY n, id) v,
	LATERAL (SELECT train_classifier(vec, label) FILTER (WHERE seen(id) AND kind = v.kind) AS c,
		max(rpad(v.id::text || left(label, 0), 2000000, 'x')) FILTER (WHERE id = 1) AS padding FROM vectors) m"

is "$(sql "SELECT count(*) FILTER (WHERE a = b), count(c) FROM generate_series(1, 2), (
	SELECT random() AS a, random() AS b, train_classifier(vec, label) AS c FROM vectors GROUP BY kind) m")" '0|4' \
	'each volatile call beside a model has its own value'

ok 'a query that runs its subquery once keeps no copy' \
	test "$(sql "EXPLAIN INSERT INTO shape_classifiers SELECT kind, c FROM models" | grep -c 'Aggregate\|Train Once')" = 1
finish
