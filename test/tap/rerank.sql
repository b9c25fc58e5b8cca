BEGIN;
SELECT plan(10);

-- Two chains of points, side by side. Cosine distance takes the other chain's near end before the
-- far end of the query's own.
CREATE TABLE points AS
SELECT chain * 100 + step AS id, chain::text AS label,
       ARRAY[cosd(step ^ 1.1 * 3), sind(step ^ 1.1 * 3), chain * 0.3]::shapevec AS vec
FROM generate_series(0, 1) chain, generate_series(0, 11) step;

CREATE VIEW reranked AS
SELECT q.id AS query, q.label AS query_label, r.id, p.label, r.distance, r.place,
       q.vec <=> p.vec AS cosine
FROM points q, (SELECT array_agg(id) AS ids, array_agg(vec) AS vecs FROM points) c,
     rerank(q.vec, ids, vecs) WITH ORDINALITY r (id, distance, place) JOIN points p USING (id);

SELECT cmp_ok((retrieval(query, query_label, id, label, distance)).first_tier, '>',
              (retrieval(query, query_label, id, label, cosine)).first_tier + 0.03,
              'it follows the chains') FROM reranked;
SELECT is(array_agg(id ORDER BY place), array_agg(id ORDER BY distance), 'rows come best first')
FROM reranked WHERE query = 0;
SELECT ok(bool_and(id = query), 'the query itself comes first') FROM reranked WHERE place = 1;

-- Two points at 60 degrees: each step crosses over with chance s, and three steps with chance t.
SELECT ok(abs(distance - (1 - 0.9 * 2 * sqrt(t * (1 - t)) - 0.1 * 0.5)) < 1e-6, 'a closed form')
FROM rerank('[2,0]', '{a}'::text[], ARRAY[ARRAY[cosd(60), sind(60)]::shapevec], neighbours => 2),
     CAST(0.25 * exp(-1) / (1 + 0.25 * exp(-1)) AS float8) s, CAST((1 - (1 - 2 * s) ^ 3) / 2 AS float8) t;

SELECT results_eq($$SELECT id FROM rerank('[1,0]', '{a,b,c,d}'::text[],
                                          '{"[0,0]",NULL,"[3e38,1]","[1e-44,1e-44]"}') WHERE distance < 2$$,
                  '{c,d,a}'::text[], 'NULLs are left out, and extreme vectors give numbers');
SELECT is_empty($$SELECT * FROM rerank('[1]', '{}'::int[], '{}')$$, 'no candidates');

SELECT throws_like($$SELECT rerank('[1]', '{1,2}'::int[], '{[1]}')$$, '%2 ids for 1 candidates');
SELECT throws_like($$SELECT rerank('[1,2]', '{1}'::int[], '{[1]}')$$, '%different lengths%');
SELECT throws_like($$SELECT rerank('[1]', '{1}'::int[], '{[1]}', 'NaN')$$, '%must be between%');
SELECT throws_like($$SELECT rerank('[1]', array_fill(1, '{2001}'), array_fill('[1]'::shapevec, '{2001}'))$$,
                   '%more than 2000 candidates');

SELECT * FROM finish();
ROLLBACK;
