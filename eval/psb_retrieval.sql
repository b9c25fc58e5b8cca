-- PSB retrieval: each test mesh, first rotated at random, queries all the others. It measures the
-- built-in encoders, and those that train_encoder() makes of the training split with its labels and
-- without, each also with the second stage.
--
--   psql -v dir=/data/psb [-v encoders='{v1,v2,trained,labelled}'] [-v options=JSON] [-v out=results] \
--        -f eval/psb_retrieval.sql
--
-- With -v split=train the training meshes are the queries: use that to choose options.
\if :{?encoders} \else \set encoders '{v1,v2,trained,labelled}' \endif
\if :{?options} \else \set options '{}' \endif
\if :{?split} \else \set split test \endif
\ir load.sql
\ir lib/svg.sql
SET maintenance_work_mem = '1GB';

CREATE TEMP VIEW rotated AS
SELECT id, label, split, mesh_transform(mesh, eval.random_rotation(id)) AS mesh
FROM eval.shapes WHERE folder = :'dir' AND mesh IS NOT NULL;

\warn training
CREATE TEMP TABLE encoders AS
SELECT name, CASE WHEN name IN ('v1', 'v2') THEN builtin_encoder(name)
    ELSE (SELECT train_encoder(mesh, :'options'::jsonb, CASE name WHEN 'labelled' THEN label END)
          FROM rotated WHERE split = 'train') END AS model
FROM unnest(:'encoders'::text[]) name;

\warn embedding
CREATE TEMP TABLE vectors AS
SELECT name AS encoder, id, label, embed(mesh, model) AS vec,
       CASE WHEN has_views THEN embed_views(mesh, model) END AS views
FROM (SELECT *, model_info(model) -> 'recipe' ? 'view_pairs' AS has_views FROM encoders OFFSET 0) e, rotated
WHERE split = :'split';

\ir lib/ranking.sql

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
