BEGIN;
SELECT plan(19);

CREATE FUNCTION rounded(r shape_retrieval) RETURNS numeric[] LANGUAGE sql
RETURN ARRAY[r.nn, r.first_tier, r.second_tier, r.e_measure, r.dcg, r.map]::numeric(10, 9)[];

-- One query, whose three relevant results come at ranks 2, 4 and 7.
CREATE TABLE one AS
SELECT id, CASE WHEN id IN (0, 2, 4, 7) THEN 'a' ELSE 'b' END AS label FROM generate_series(0, 40) id;

SELECT is(rounded(retrieval(0, 'a', id, label, id)),
          ARRAY[0, 1 / 3.0, 2 / 3.0, 2 * (3 / 32.0) / (3 / 32.0 + 1),
                (1 + 1 / 2.0 + 1 / log(2, 7)) / (2 + 1 / log(2, 3)),
                (1 / 2.0 + 2 / 4.0 + 3 / 7.0) / 3]::numeric(10, 9)[], 'a worked example')
FROM one;
SELECT is(retrieval(0, 'a', id, label, id), retrieval(0, 'a', id, label, id) FILTER (WHERE id > 0),
          'the query''s own row is ignored') FROM one;
SELECT is(retrieval(0, 'a', id, label, 1 ORDER BY id DESC), retrieval(0, 'a', id, label, id),
          'ties go to the lower id') FROM one;
SELECT is(retrieval(-20, 'a', id - 20, label, 1), retrieval(0, 'a', id, label, id),
          'negative ids sort first') FROM one;
SELECT is(retrieval('q', 'a', to_char(id, '00'), label, 1) FILTER (WHERE id > 0),
          retrieval(0, 'a', id, label, id), 'ids may be text') FROM one;
SELECT is(retrieval(0, 'a', id, label, nullif(id, 1)),
          retrieval(0, 'a', id, label, id) FILTER (WHERE id <> 1), 'a row with a NULL is skipped')
FROM one;
SELECT is((retrieval(0, 'a', id, label, CASE id WHEN 1 THEN 'NaN' ELSE id::float8 END)).nn, 1::float8,
          'NaN ranks last') FROM one;
SELECT is(retrieval(0, 'a', id, label, CASE WHEN id = 4 THEN '-0' ELSE greatest(least(id - 3, 0), id - 5)::float8 END),
          retrieval(0, 'a', id, label, id), 'distances may be negative, and -0 ties with 0') FROM one;
SELECT is(retrieval('', 'a', repeat('x', id), label, 1), retrieval(0, 'a', id, label, id),
          'an id sorts before a longer one that it begins') FROM one;
SELECT is(retrieval(0, 'a', id, label, id), NULL, 'a class of two is skipped') FROM one WHERE id < 4;
SELECT is(retrieval(0, 'a', id, label, id), NULL, 'no rows give NULL') FROM one WHERE false;

-- Classes of 1 to 15 members, and distances with many ties.
CREATE TABLE pairs AS
WITH items AS (SELECT id, floor(sqrt(id))::text AS label FROM generate_series(0, 63) id)
SELECT q.id AS query, q.label AS query_label, i.id, i.label,
       abs(hashint4(q.id * 64 + i.id)) % 20 + 6 * (q.label <> i.label)::int AS distance
FROM items q, items i WHERE 2 NOT IN (q.id, i.id);

CREATE TABLE wanted AS
WITH hits AS (
    SELECT *, count(*) OVER (PARTITION BY query) AS r,
           row_number() OVER (PARTITION BY query ORDER BY rank) AS hit
    FROM (SELECT *, row_number() OVER (PARTITION BY query ORDER BY distance, id) AS rank
          FROM pairs WHERE id <> query) ranked
    WHERE label = query_label
), queries AS (
    SELECT max((rank = 1)::int) AS nn, avg((rank <= r)::int) AS ft, avg((rank <= 2 * r)::int) AS st,
           sum((rank <= 32)::int) / 32.0 AS precision, avg((rank <= 32)::int) AS recall,
           sum(1 / log(2, greatest(rank, 2))) / sum(1 / log(2, greatest(hit, 2))) AS dcg,
           avg(hit::numeric / rank) AS ap
    FROM hits WHERE r >= 2 GROUP BY query
)
SELECT ARRAY[avg(nn), avg(ft), avg(st), avg(2 * precision * recall / (precision + recall + 1e-30)),
             avg(dcg), avg(ap)]::numeric(10, 9)[] AS measures
FROM queries;

SELECT is(rounded(retrieval(query, query_label, id, label, distance)), (TABLE wanted),
          'agrees with window functions') FROM pairs;

SELECT is(rounded(r), (TABLE wanted), 'as a window')
FROM (SELECT retrieval(query, query_label, id, label, distance) OVER (ORDER BY query / 32) AS r, query FROM pairs) w
ORDER BY query DESC LIMIT 1;

SET LOCAL work_mem = '64kB';
SELECT is(rounded(retrieval(query::text, query_label, to_char(id, 'FM00'), label, distance) FILTER (WHERE id <> query)),
          (TABLE wanted), 'the same when the sort spills') FROM pairs;
SELECT results_eq($$SELECT rounded(retrieval(query, query_label, id, label, distance))
                    FROM pairs, generate_series(1, 2) n GROUP BY n$$,
                  'TABLE wanted UNION ALL TABLE wanted', 'and in each group');

-- An xid can only be hashed, and the groups are kept from one outer row to the next.
SELECT results_eq($$SELECT (SELECT CASE WHEN n > 0 THEN rounded(retrieval(query, query_label, id, label, distance)) END
                            FROM pairs GROUP BY (id * 0)::text::xid) FROM generate_series(1, 2) n$$,
                  'TABLE wanted UNION ALL TABLE wanted', 'and when a hash aggregate is scanned again');

CREATE AGGREGATE partial(bigint, text, bigint, text, float8)
    (SFUNC = retrieval_add, STYPE = bytea, INITCOND = '\x00000000');
CREATE AGGREGATE combined(bytea)
    (SFUNC = retrieval_combine, STYPE = bytea, FINALFUNC = retrieval_final);
SELECT is(rounded(combined(state)), (TABLE wanted), 'partial states combine')
FROM (SELECT partial(query, query_label, id, label, distance) AS state FROM pairs GROUP BY id % 5) s;

SELECT throws_ok($$SELECT retrieval_final('\xff000000')$$, '22000', NULL, 'a state past its end');
SELECT throws_ok($$SELECT retrieval_final('\x0d0000000000000000000000ffffffff01')$$, '22000', NULL,
                 'a pair past its end');

SELECT * FROM finish();
ROLLBACK;
