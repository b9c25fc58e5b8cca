-- COIL-100, from 10 training and 10 test views of each object: the table of Muralidharan and
-- Chandrasekar's slides, and the default recipe.
--
--   psql -v dir=/data/coil-100 [-v validate=on] [-v recipe='{"point": "central"}'] -f eval/coil.sql
--
-- The folder is COIL's own, or has the subfolders train and test. The server reads the files.
-- "recipe" changes the slides' preset. "validate" leaves the test views alone, and
-- cross-validates on the training views.
\ir lib/shapes.sql
\ir lib/folder.sql
\if :{?validate} \else \set validate off \endif
\if :{?recipe} \else \set recipe {} \endif

DROP TABLE IF EXISTS eval.coil, eval.coil_vectors, eval.coil_results;

-- COIL has a view every 5 degrees. The two splits take turns at those nearest to every 18.
CREATE TABLE eval.coil AS
WITH files AS (
    SELECT path, folder, part[1] AS label, part[2]::integer AS angle
    FROM unnest(ARRAY['.', 'train', 'test']) folder,
         pg_ls_dir(:'dir' || '/' || folder, true, false) name,
         format('%s/%s/%s', :'dir', folder, name) path,
         regexp_matches(name, '^(obj\d+)__(\d{1,3})\.(?:png|ppm|jpe?g)$', 'i') part
), turns AS (
    SELECT round(turn * 3.6) * 5 AS angle, (ARRAY['train', 'test'])[1 + turn % 2] AS split
    FROM generate_series(0, 19) turn
)
SELECT label, angle, coalesce(nullif(folder, '.'), split) AS split,
       -- A symmetric object looks alike from opposite and mirrored angles, so they share a fold.
       round(least(angle % 180, 180 - angle % 180) / 36.0) AS fold,
       photo_read(pg_read_binary_file(path)) AS photo
FROM files LEFT JOIN turns USING (angle)
WHERE folder <> '.' OR split IS NOT NULL;

DO $$ BEGIN
    IF (SELECT count(DISTINCT split) FROM eval.coil) < 2 THEN
        RAISE 'found no training and test views'
        USING HINT = 'The folder should hold files named like obj1__0.png.';
    END IF;
END $$;

-- Each fold trains on some views and is judged on others.
CREATE TEMP TABLE folds AS
SELECT CASE WHEN :'validate' THEN fold END AS fold FROM eval.coil WHERE split = 'train' GROUP BY 1;

CREATE TABLE eval.coil_vectors AS
WITH encoders AS MATERIALIZED (
    SELECT features, (SELECT train_encoder(photo, options) FROM eval.coil WHERE split = 'train') AS encoder
    FROM (SELECT features, encoder_options(preset => 'muralidharan2012', descriptor => descriptor,
                                           extra => :'recipe'::jsonb - unused) AS options
          FROM (VALUES ('local', 'pca-sift'), ('global', 'hu'), ('both', NULL)) v (features, descriptor),
               -- Hu's moments need no keypoint, and refuse the options that are about one.
               LATERAL (SELECT ARRAY(SELECT option FROM model_options()
                                     WHERE descriptor = 'hu' AND method IN ('hessian-laplace', 'pca-sift'))) o (unused)
          UNION ALL SELECT 'default', encoder_options()) recipes
)
SELECT features, label, fold, split, embed(photo, encoder) AS vec
FROM encoders, eval.coil WHERE split = 'train' OR NOT :'validate';

CREATE FUNCTION pg_temp.percent_right(feature_set text, options jsonb) RETURNS numeric
LANGUAGE sql AS $$
    WITH models AS MATERIALIZED (
        SELECT f.fold, train_classifier(vec, label, options) AS model
        FROM folds f, eval.coil_vectors v
        WHERE features = feature_set AND split = 'train' AND v.fold IS DISTINCT FROM f.fold
        GROUP BY f.fold
    )
    SELECT round(100 * accuracy(label, predict(vec, model))::numeric, 1)
    FROM models m, LATERAL (
        SELECT * FROM eval.coil_vectors v
        WHERE features = feature_set AND coalesce(v.fold = m.fold, split = 'test') OFFSET 0) tested
$$;

CREATE TABLE eval.coil_results AS
SELECT metric, line, classifier, features, slides[feature] AS slides,
       pg_temp.percent_right(features, classifier_options(method, multiclass)
                                       || jsonb_build_object('metric', metric)) AS ours
FROM (VALUES (1, 'SVM-KNN, one against all', 'svm-knn', 'ova', ARRAY[88.3, 89.25, 94.5]),
             (2, 'SVM-KNN, one against one', 'svm-knn', 'ovo', ARRAY[91.4, 90.24, 97.4]),
             (3, 'SVM', 'kernel-svm', NULL, ARRAY[84.9, 85.7, 90.4]),
             (4, 'KNN', 'knn', NULL, ARRAY[88.0, 89.4, 85.6]),
             (5, 'BPN', 'mlp', NULL, ARRAY[72.4, 73.1, 83.4])
     ) classifiers (line, classifier, method, multiclass, slides),
     unnest(ARRAY['local', 'global', 'both']) WITH ORDINALITY sets (features, feature),
     unnest(ARRAY['learned', 'euclidean']) metric;

SELECT count(DISTINCT label) AS objects, count(*) FILTER (WHERE split = 'train') AS training_views,
       count(*) FILTER (WHERE split = 'test' AND NOT :'validate') AS test_views
FROM eval.coil;

\echo Percent right, with the figure from the slides in brackets
SELECT metric, classifier,
       min(cell) FILTER (WHERE features = 'local') AS local,
       min(cell) FILTER (WHERE features = 'global') AS global,
       min(cell) FILTER (WHERE features = 'both') AS both
FROM eval.coil_results, format('%s (%s)', ours, slides) cell
GROUP BY metric, line, classifier ORDER BY metric DESC, line;

SELECT pg_temp.percent_right('default', classifier_options()) AS default_recipe;
