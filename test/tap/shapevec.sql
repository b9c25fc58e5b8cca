BEGIN;
SELECT plan(17);

CREATE FUNCTION numbers(seed int, dim int) RETURNS real[] LANGUAGE sql
RETURN ARRAY(SELECT hashint4(seed * 100000 + i) / 2e9 FROM generate_series(1, dim) i)::real[];

CREATE FUNCTION encoded(numbers real[]) RETURNS shapevec LANGUAGE sql
RETURN ('view:00000000000000a1:half' || translate(numbers::text, '{}', '[]'))::shapevec;

CREATE FUNCTION whitened(numbers real[]) RETURNS shapevec LANGUAGE sql
RETURN (SELECT ('view:00000000000000a2:byte[' || string_agg((100 * x)::int::text, ',') || ']')::shapevec
        FROM unnest(numbers) x);

CREATE TABLE pairs AS
SELECT dim, a, b
FROM unnest('{1,3,16,17,43,512,5000}'::int[]) dim,
     LATERAL (VALUES (numbers(1, dim)::shapevec, numbers(2, dim)::shapevec),
                     (encoded(numbers(1, dim)), encoded(numbers(2, dim))),
                     (whitened(numbers(1, dim + 1)), whitened(numbers(2, dim + 1)))) v (a, b);

CREATE VIEW wanted AS
SELECT * FROM pairs, LATERAL (SELECT 1 - sum(x * y) / sqrt(sum(x * x) * sum(y * y)) AS cosine,
                                     sqrt(sum((x - y) ^ 2)) AS euclidean
                              FROM unnest(a::float8[], b::float8[]) n (x, y)) sums;

SELECT ok(bool_and(shapevec_send(a::text::shapevec) = shapevec_send(a)), 'text is lossless') FROM pairs;
SELECT is(numbers(1, 43)::float8[]::shapevec::real[], numbers(1, 43), 'casts are lossless');
SELECT ok(max(abs((a <=> b) - cosine)) < 1e-6, '<=> is the cosine distance') FROM wanted;
SELECT ok(max(abs((a <-> b) / euclidean - 1)) < 1e-6, '<-> is the Euclidean distance') FROM wanted;
SELECT ok(bool_and(a <=> a = 0 AND a <-> a = 0), 'a vector is at 0 from itself') FROM pairs;

CREATE TABLE short AS SELECT encoded(numbers(i, 512)) AS vec FROM generate_series(1, 3) i;
SELECT is(pg_relation_size(reltoastrelid), 0::bigint, '512 halves stay in the row')
FROM pg_class WHERE oid = 'short'::regclass;

CREATE TABLE long AS
SELECT id, (numbers(id, 10) || array_fill(0::real, '{5000}'))::shapevec AS vec
FROM generate_series(1, 6) id;
SELECT ok(min(pg_column_size(vec)) > 20000, 'long vectors are not compressed') FROM long;
SELECT is_empty($$SELECT FROM long a, long b
                  WHERE a.vec <=> b.vec <> (a.vec::real[]::shapevec <=> b.vec::real[]::shapevec)$$,
                'a call site does not keep an operand past its turn');

SELECT is(pool(vec)::text, '[2,3]', 'plain numbers pool to their mean, less NULLs')
FROM (VALUES (NULL), ('[1,2]'::shapevec), (NULL), ('[3,4]')) v (vec);
SELECT is(pool(vec)::text, 'mesh:00000000000000a1:half[0.6001,0.7998]', 'encodings pool to unit length')
FROM (VALUES (encoded('{3,0}')), (encoded('{0,4}')), (encoded('{0,0}'))) v (vec);
SELECT is(pool(vec)::text, 'mesh:00000000000000a2:byte[127,127]', 'bytes pool as unit vectors')
FROM (VALUES (whitened('{0.1,0}')), (whitened('{0,1}'))) v (vec);
SELECT is(shapevec_norm(pool(encoded('{0,0}'))), 0::float8, 'zeros pool to zeros');
SELECT ok(pool(vec) IS NULL, 'no rows pool to NULL') FROM short WHERE false;

CREATE AGGREGATE partial(shapevec) (SFUNC = shapevec_pool_add, STYPE = bytea);
CREATE AGGREGATE combined(bytea)
    (SFUNC = shapevec_pool_combine, STYPE = bytea, FINALFUNC = shapevec_pool_final);
CREATE TABLE views AS SELECT id, encoded(numbers(id, 3)) AS vec FROM generate_series(1, 50) id;
CREATE TABLE states AS SELECT partial(vec) AS state FROM views GROUP BY id % 7;
SELECT is(combined(state)::text, (SELECT pool(vec ORDER BY id DESC)::text FROM views),
          'partial states combine, in any order') FROM states;

SELECT throws_ok('SELECT shapevec_pool_final(substr(state, 1, 40)) FROM states', '22000', NULL,
                 'a state cut short');
SELECT throws_ok($$SELECT shapevec_pool_final(overlay(shapevec_pool_add(NULL, '[1]')
                                                      PLACING '\x0000000000000000' FROM 21))$$,
                 '22000', NULL, 'a state that would give infinity');
SELECT throws_ok('SELECT pool(a) FROM pairs WHERE dim = 3', '42804', NULL, 'unlike vectors do not pool');

SELECT * FROM finish();
ROLLBACK;
