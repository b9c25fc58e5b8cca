-- PSB retrieval: each test mesh, first rotated at random, queries all the others. It measures the
-- built-in encoder and one trained on the training split without labels, each also re-ranked.
--
--   psql -v dir=/data/psb [-v options=JSON] [-v out=results] -f eval/psb_retrieval.sql
--
-- With -v split=train the training meshes are the queries: use that to choose options.
\if :{?options} \else \set options '{"dims": 384, "words": 128, "variants": 0}' \endif
\if :{?split} \else \set split test \endif
\if :{?candidates} \else \set candidates 200 \endif
\if :{?fresh} \else \set fresh off \endif
\ir load.sql
\ir lib/svg.sql

CREATE OR REPLACE TEMP VIEW rotated AS
SELECT id, label, split, mesh_transform(mesh, eval.random_rotation(id)) AS mesh
FROM eval.shapes WHERE folder = :'dir' AND mesh IS NOT NULL;

CREATE TABLE IF NOT EXISTS eval.vectors (
    folder text, split text, options jsonb, -- null for the built-in encoder
    id bigint, label text NOT NULL, vec shapevec NOT NULL,
    PRIMARY KEY (folder, split, options, id)
);
CREATE OR REPLACE TEMP VIEW vectors AS
SELECT *, CASE options WHEN 'null' THEN 'built-in' ELSE 'trained' END AS encoder
FROM eval.vectors WHERE folder = :'dir' AND split = :'split' AND options IN ('null', :'options');
\if :fresh
    DELETE FROM vectors;
\endif

\warn embedding with the built-in encoder
INSERT INTO eval.vectors
SELECT :'dir', split, 'null', id, label, embed(mesh) FROM rotated
WHERE split = :'split' AND NOT EXISTS (SELECT FROM vectors WHERE encoder = 'built-in');

SET maintenance_work_mem = '1GB';
\warn training an encoder with :options
INSERT INTO eval.vectors
SELECT :'dir', split, :'options', id, label,
       embed(mesh, (SELECT train_encoder(mesh, :'options'::jsonb) FROM rotated WHERE split = 'train'))
FROM rotated WHERE split = :'split' AND NOT EXISTS (SELECT FROM vectors WHERE encoder = 'trained');

-- Re-ranking reorders the nearest candidates; the other meshes follow in their first order.
\warn ranking
DROP TABLE IF EXISTS pg_temp.pairs;
CREATE TEMP TABLE pairs AS
SELECT q.encoder AS method, q.id AS query, q.label AS query_label, v.id, v.label,
       q.vec <=> v.vec AS distance
FROM vectors q JOIN vectors v ON v.encoder = q.encoder AND v.id <> q.id;

INSERT INTO pairs
SELECT method || ', re-ranked', query, query_label, id, label, coalesce(r.distance, 2 + p.distance)
FROM pairs p LEFT JOIN (
    SELECT q.encoder AS method, q.id AS query, r.*
    FROM vectors q,
         LATERAL (SELECT array_agg(id) AS ids, array_agg(vec) AS vecs
                  FROM (SELECT id, vec FROM vectors v WHERE v.encoder = q.encoder AND v.id <> q.id
                        ORDER BY v.vec <=> q.vec, id LIMIT :candidates) nearest) c,
         rerank(q.vec, c.ids, c.vecs) r
) r USING (method, query, id);

-- Precision is interpolated: at each recall, the best at that recall or above.
WITH hits AS (
    SELECT method, query, count(*) OVER (PARTITION BY method, query) AS relevant,
           row_number() OVER (PARTITION BY method, query ORDER BY rank) AS hit, rank
    FROM (SELECT *, row_number() OVER (PARTITION BY method, query ORDER BY distance, id) AS rank
          FROM pairs) ranked
    WHERE label = query_label
), curves AS (
    SELECT method, recall, avg(precision) AS precision
    FROM (SELECT method, recall, max(100.0 * hit / rank) AS precision
          FROM hits, generate_series(5, 100, 5) recall
          WHERE relevant >= 2 AND 100 * hit >= recall * relevant GROUP BY method, query, recall) each
    GROUP BY method, recall ORDER BY method, recall
)
SELECT eval.line_plot('Precision against recall',
                      format('%s %s meshes, each rotated at random',
                             (SELECT count(DISTINCT id) FROM vectors), :'split'),
                      'recall, percent', 'precision, percent',
                      array_agg(method), array_agg(recall::numeric), array_agg(precision))
FROM curves \g (format=unaligned tuples_only=on) :out/precision-recall.svg

DROP TABLE IF EXISTS eval.retrieval;
CREATE TABLE eval.retrieval AS
SELECT method, (retrieval(query, query_label, id, label, distance)).* FROM pairs GROUP BY method;

SELECT method, eval.percent(nn) AS nn, eval.percent(first_tier) AS first_tier,
       eval.percent(second_tier) AS second_tier, eval.percent(e_measure) AS e_measure,
       eval.percent(dcg) AS dcg, eval.percent(map) AS map
FROM eval.retrieval ORDER BY method;
