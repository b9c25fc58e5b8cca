-- From vectors (encoder, id, label, vec, views) to the table pairs, which ranks all others for each
-- row as the query. Re-ranking reorders the nearest candidates, and the rest follow in their first
-- order. An encoder with no views gets only the neighbour graph.
\if :{?candidates} \else \set candidates 200 \endif
\warn ranking
ANALYZE vectors;

CREATE TEMP TABLE reranked AS
SELECT q.encoder AS method, q.id AS query, r.*
FROM vectors q,
     LATERAL (SELECT array_agg(id) AS ids, array_agg(vec) AS vecs, array_agg(views) AS views
              FROM (SELECT id, vec, views FROM vectors v WHERE v.encoder = q.encoder AND v.id <> q.id
                    ORDER BY v.vec <=> q.vec, id LIMIT :candidates) nearest) c,
     LATERAL (SELECT * FROM rerank(q.vec, q.views, c.ids, c.vecs, c.views)
              UNION ALL
              SELECT * FROM rerank(q.vec, c.ids, c.vecs) WHERE q.views IS NULL) r;
ANALYZE reranked;

SET work_mem = '256MB';
CREATE TEMP TABLE pairs AS
SELECT q.encoder || stage.suffix AS method, q.id AS query, q.label AS query_label, v.id, v.label,
       stage.distance
FROM vectors q JOIN vectors v ON v.encoder = q.encoder AND v.id <> q.id
     LEFT JOIN reranked r ON (r.method, r.query, r.id) = (q.encoder, q.id, v.id),
     LATERAL (VALUES ('', q.vec <=> v.vec),
                     (', re-ranked', coalesce(r.distance, 2 + (q.vec <=> v.vec)))) stage (suffix, distance);
