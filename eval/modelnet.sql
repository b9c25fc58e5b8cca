-- Recognition of whole meshes on ModelNet10 or ModelNet40, in the official layout
-- (CLASS/train/*.off and CLASS/test/*.off, with z up).
--
--   psql -v dir=/data/ModelNet10 [-v options='{...}'] [-v validate=on] -f eval/modelnet.sql
--
-- With "validate", a quarter of the training meshes stand in for the test split.
\if :{?options} \else \set options {} \endif
\if :{?validate} \else \set validate off \endif
\ir load.sql
SET maintenance_work_mem = '1GB';

CREATE TEMP VIEW meshes AS
SELECT label, mesh, CASE WHEN :'validate' THEN place % 4 = 0 ELSE split = 'test' END AS tested
FROM (SELECT *, row_number() OVER (PARTITION BY label, split ORDER BY id) AS place
      FROM eval.shapes WHERE folder = :'dir' AND mesh IS NOT NULL) shapes
WHERE split = 'train' OR NOT :'validate'::boolean;

CREATE TEMP TABLE model AS
SELECT train_classifier(mesh, label, classifier_options(upright => true, up => 'z') || :'options')
       AS classifier, count(mesh) AS trained
FROM meshes WHERE NOT tested;

CREATE TEMP TABLE results AS
SELECT label, predict(mesh, (SELECT classifier FROM model)) AS predicted FROM meshes WHERE tested;

SELECT confusion(label, predicted) FROM results;
SELECT (SELECT trained FROM model), count(*) AS tested,
       eval.percent(accuracy(label, predicted)) AS percent_right,
       (SELECT eval.percent(avg(share))
        FROM (SELECT accuracy(label, predicted) AS share FROM results GROUP BY label) classes)
       AS mean_over_classes
FROM results;
