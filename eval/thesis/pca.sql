-- Table 6.4: accuracy against the dimension of PCA-SIFT, with dense keypoints and Fisher vectors.
\ir ../lib/thesis.sql

-- 64 is the preset's own dimension, and 128 is plain SIFT.
CREATE OR REPLACE TEMP VIEW dimensions AS
SELECT dimension, published, options || change::jsonb AS options
FROM (VALUES (32, 'pca-sift', '{"pca": 32}', 73.56), (64, 'pca-sift', '{}', 76.40),
             (96, 'pca-sift', '{"pca": 96}', 76.03), (128, 'sift', '{}', 76.71))
     t (dimension, descriptor, change, published)
JOIN methods USING (descriptor)
WHERE keypoints = 'dense' AND encoding = 'fisher';

SELECT array_agg(options ORDER BY dimension) AS recipes FROM dimensions \gset
CALL eval.run(:'protocol', VARIADIC :'recipes'::jsonb[]);

SELECT dimension, eval.percent_right(eval.run_of(:'protocol', options)) AS percent,
       published AS thesis_on_3dnet
FROM dimensions ORDER BY dimension;
