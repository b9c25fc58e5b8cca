-- Recognition of objects that a real sensor saw. The folder holds train/LABEL/ and test/LABEL/, with
-- 16-bit PNG frames in millimetres, each of one object.
--
--   psql -v dir=/data/tuw-objects [-v options='{...}'] [-v validate=on] -f eval/tuw_objects.sql
--
-- With validate, the test views are left alone: the training views of each object are cut into
-- three runs in the order of their names, and a classifier trained on each run labels the others.
\ir lib/shapes.sql
\ir lib/folder.sql
\if :{?options} \else \set options {} \endif
\if :{?validate} \else \set validate off \endif

CREATE TEMP TABLE scans AS
SELECT split, label, ntile(3) OVER (PARTITION BY split, label ORDER BY file) AS run,
       depth_read(pg_read_binary_file(concat_ws('/', :'dir', split, label, file)), fx => 525) AS depth
FROM (SELECT split, label
      FROM unnest(ARRAY['train', 'test']) split, pg_ls_dir(concat_ws('/', :'dir', split)) label
      WHERE (pg_stat_file(concat_ws('/', :'dir', split, label))).isdir OFFSET 0) folders,
     pg_ls_dir(concat_ws('/', :'dir', split, label)) file
WHERE file ~* '^[^.].*\.png$';

\if :validate
    CREATE TEMP TABLE results AS
    WITH models AS MATERIALIZED (
        SELECT run, train_classifier(depth, label, :'options'::jsonb) AS classifier
        FROM scans WHERE split = 'train' GROUP BY run)
    SELECT label, predict(depth, classifier) AS predicted
    FROM models JOIN scans ON split = 'train' AND scans.run <> models.run;
\else
    CREATE TEMP TABLE results AS
    SELECT label, predict(depth, (SELECT train_classifier(depth, label, :'options'::jsonb)
                                  FROM scans WHERE split = 'train')) AS predicted
    FROM scans WHERE split = 'test';
\endif

SELECT confusion(label, predicted) FROM results;
SELECT count(*) AS views, eval.percent(accuracy(label, predicted)) AS percent_right FROM results;
