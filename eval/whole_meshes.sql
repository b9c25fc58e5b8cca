-- Cross-validation of train_classifier(mesh, label) on all the meshes of a folder. Each class is
-- dealt to the folds in turn, so runs with one "draw" have the same folds, in any version.
--
--   psql -v dir=/data/ModelNet10 [-v options='{"upright": true, "up": "z"}'] [-v folds=4] [-v draw=0] \
--        [-v min_class=20] -f eval/whole_meshes.sql
--
-- The table eval.predictions keeps each mesh's answer, so that two runs can be compared in pairs.
\if :{?options} \else \set options {} \endif
\if :{?folds} \else \set folds 4 \endif
\if :{?draw} \else \set draw 0 \endif
\ir load.sql
SET maintenance_work_mem = '1GB';

CREATE TEMP TABLE meshes AS
SELECT id, path, label, mesh,
       row_number() OVER (ORDER BY label, hashint8extended(id, :draw)) % :folds AS fold
FROM eval.shapes WHERE folder = :'dir' AND mesh IS NOT NULL AND class_size >= :min_class;

DROP TABLE IF EXISTS eval.classifiers, eval.predictions;
CREATE TABLE eval.classifiers AS
SELECT n AS fold, (SELECT train_classifier(mesh, label, :'options'::jsonb) FROM meshes WHERE fold <> n) AS classifier
FROM generate_series(0, :folds - 1) n;

CREATE TABLE eval.predictions AS
SELECT path, fold, label, predict(mesh, classifier) AS predicted
FROM (SELECT * FROM meshes JOIN eval.classifiers USING (fold) ORDER BY fold OFFSET 0) tested;

SELECT confusion(label, predicted) FROM eval.predictions;
SELECT count(*) AS meshes, eval.percent(accuracy(label, predicted)) AS percent_right FROM eval.predictions;
