-- shape_scores, the three pooling rules, accuracy() and confusion().
BEGIN;
SELECT no_plan();

CREATE FUNCTION pg_temp.abc(a float8, b float8, c float8, familiarity float8 DEFAULT 1)
RETURNS shape_scores LANGUAGE sql IMMUTABLE RETURN jsonb_build_object(
	'familiarity', familiarity, 'probabilities', jsonb_build_object('a', a, 'b', b, 'c', c)
)::text::shape_scores;

SELECT is(pg_temp.abc(0.25, 0.5, 0.25, 0.75)::text,
	'{"label": "b", "familiarity": 0.75, "probabilities": {"b": 0.5, "a": 0.25, "c": 0.25}}',
	'scores print as JSON, best first');
SELECT results_eq('SELECT * FROM ranking(pg_temp.abc(0.125, 0.25, 0.625))',
	$$VALUES ('c', 0.625::real), ('b', 0.25), ('a', 0.125)$$, 'ranking');
SELECT is(best_label('{"label": "b", "probabilities": {"a": 0.5, "b": 0.5}}'), 'b',
	'the text form keeps the outcome of a tie');
SELECT throws_like(format('SELECT %L::shape_scores', input), message, input)
FROM (VALUES
	('[]', 'invalid input syntax%'),
	('{"probabilities": {}}', 'invalid input syntax%'),
	('{"probabilities": {"a": "1"}}', 'invalid input syntax%'),
	('{"probabilities": {"a": 1}, "other": 1}', 'invalid input syntax%'),
	('{"probabilities": {"a": 0.5}}', '%do not sum to 1'),
	('{"probabilities": {"a": 1.5, "b": -0.5}}', '%not between 0 and 1'),
	('{"probabilities": {"a": 1}, "familiarity": 2}', '%not between 0 and 1'),
	('{"probabilities": {"a": 1}, "label": "b"}', '%has no probability'),
	('{"probabilities": {"a": 1, "b": 0}, "label": "b"}', '%not the most probable')
) cases (input, message);

-- Each rule has a winner of its own.
CREATE TEMP TABLE views (n, s) AS VALUES
	(1, pg_temp.abc(0.5, 0.45, 0.05, 1)), (2, pg_temp.abc(0.5, 0.45, 0.05, 0.5)),
	(3, pg_temp.abc(0.5, 0.45, 0.05, 0.5)), (4, pg_temp.abc(0.05, 0.7, 0.25, 0.25)),
	(5, pg_temp.abc(0.05, 0.15, 0.8, 0.25)), (6, NULL),
	(7, '{"label": null, "familiarity": 0, "probabilities": {"a": 0.34, "b": 0.33, "c": 0.33}}');

SELECT results_eq(
	$$SELECT best_label(pool(s)), best_label(pool(s, 'average')), best_label(pool(s, 'vote')),
		best_label(pool(s, 'max')), familiarity(pool(s)) FROM views$$,
	$$VALUES ('b', 'b', 'a', 'c', 0.5::real)$$, 'the three rules');
SELECT results_eq(
	$$SELECT label, round(probability::numeric, 4) FROM ranking((SELECT pool(s) FROM views))$$,
	$$VALUES ('b', 0.44), ('a', 0.32), ('c', 0.24)$$, 'averages leave out NULL and blank views');
SELECT results_eq(
	$$SELECT * FROM ranking((SELECT pool(s, 'vote') FROM views WHERE n IN (1, 4)))$$,
	$$VALUES ('b', 0.5::real), ('a', 0.5), ('c', 0)$$, 'a tied vote goes to the higher average');
SELECT results_eq('SELECT best_label(pool(s)), familiarity(pool(s)) FROM views WHERE n = 7',
	'VALUES (NULL, 0::real)', 'blank views decide nothing');
SELECT ok(pool(s) IS NULL, 'an empty group') FROM views WHERE n = 6;
SELECT results_eq($$SELECT best_label(pool(s) OVER (ORDER BY n)) FROM views$$,
	$$SELECT (SELECT best_label(pool(s)) FROM views WHERE n <= v.n) FROM views v ORDER BY n$$,
	'as a window');
SELECT throws_like($$SELECT pool(s, 'mean') FROM views$$, 'unknown pooling "mean"');
SELECT throws_like($$SELECT pool(s, CASE n WHEN 1 THEN 'max' ELSE 'vote' END) FROM views$$,
	'pooling must be the same%');
SELECT throws_like($$SELECT pool(coalesce(s, '{"probabilities": {"a": 1}}')) FROM views$$,
	'%different sets of labels');

CREATE TABLE many AS
SELECT n, pg_temp.abc(a, b, 1 - a - b, a) s, (n % 7)::text truth, nullif(n * n % 5, 0)::text guess
FROM generate_series(1, 3000) n, LATERAL (SELECT abs(sin(n)) / 2 a, abs(cos(3 * n)) / 2 b) p;
CREATE VIEW summary AS
SELECT pool(s)::text average, pool(s, 'vote')::text vote, pool(s, 'max')::text max,
	accuracy(truth, guess), confusion(truth, guess)::text
FROM many;
CREATE TEMP TABLE serial AS TABLE summary;
SELECT is(pool(s ORDER BY n DESC)::text, (SELECT average FROM serial), 'order does not matter')
FROM many;
SET LOCAL max_parallel_workers_per_gather = 2;
SET LOCAL parallel_setup_cost = 0;
SET LOCAL min_parallel_table_scan_size = 0;
CREATE FUNCTION pg_temp.plan(query text) RETURNS SETOF text LANGUAGE plpgsql
AS $$ BEGIN RETURN QUERY EXECUTE 'EXPLAIN ' || query; END $$;
SELECT ok(bool_or(line LIKE '%Partial Aggregate%'), 'the aggregates run in parallel')
FROM pg_temp.plan('TABLE summary') line;
CREATE TABLE parallel AS TABLE summary;
SELECT results_eq('TABLE parallel', 'TABLE serial', 'with the same results');

SELECT is(accuracy(truth, guess), avg(coalesce(truth = guess, false)::int)::float8, 'accuracy')
FROM many WHERE n <= 1000;
SELECT set_eq('SELECT * FROM unnest((SELECT confusion(truth, guess) FROM many))',
	'SELECT truth, guess, count(*) FROM many GROUP BY 1, 2', 'confusion counts as GROUP BY does');
SELECT ok(accuracy(NULL, guess) IS NULL AND confusion(NULL, guess) IS NULL, 'no truth, no result')
FROM many;
SELECT results_eq($$SELECT (confusion(truth, guess) OVER (ORDER BY n))::text FROM many WHERE n <= 20$$,
	$$SELECT (SELECT confusion(truth, guess)::text FROM many WHERE n <= m.n) FROM many m WHERE n <= 20
	ORDER BY n$$, 'confusion as a window');
SELECT set_eq($$SELECT k, u.* FROM (SELECT n % 50, confusion(truth, guess) FROM many GROUP BY 1) g (k, m),
	unnest(m) u$$, 'SELECT n % 50, truth, guess, count(*) FROM many GROUP BY 1, 2, 3', 'and in groups');
SELECT results_eq($$SELECT confusion_add(m, 'a', 'a')::text, confusion_combine(m, m)::text, m::text
	FROM (SELECT confusion('a', 'a')) one (m)$$,
	$$VALUES (E'    1 NULL\n1 a 2    .', E'    1 NULL\n1 a 2    .', E'    1 NULL\n1 a 1    .')$$,
	'its parts leave their arguments as they were');
SELECT is(confusion(truth, guess)::text,
	E'               1 2 NULL\n1 bowl         2 1    .\n2 "coffee mug" . .    1', 'a printed matrix')
FROM (VALUES ('bowl', 'bowl'), ('bowl', 'bowl'), ('bowl', 'coffee mug'), ('coffee mug', NULL))
	cases (truth, guess);

CREATE TEMP TABLE odd (label) AS VALUES (''), (' '), ('"'), ('\'), ('a\"'), (E'two\nlines'), ('NULL'),
	('.'), ('7'), ('çay 杯'), (repeat('long', 2500));
SELECT is(confusion_matrix_send(matrix::text::confusion_matrix), confusion_matrix_send(matrix),
	'a matrix of odd labels reads back')
FROM (SELECT confusion(a.label, b.label) matrix FROM odd a LEFT JOIN odd b ON a.label < b.label) m;
SELECT throws_like(format('SELECT %L::confusion_matrix', input), 'invalid input syntax%', input)
FROM unnest(ARRAY['', 'NULL', '1 NULL 1 a 1', '1 NULL 1 a 1 1 1', '1 NULL 1 a -1 1', '2 NULL',
	'1 NULL 1 "a\', '1 NULL 1 a 1x 1', '1 NULL 1 a 9223372036854775808 1']) input;
SELECT throws_like($$SELECT confusion(n::text, NULL) FROM generate_series(1, 4001) n$$,
	'%more than 4000 different labels');

SELECT finish();
ROLLBACK;
