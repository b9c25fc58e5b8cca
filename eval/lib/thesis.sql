-- What the scripts in ../thesis share: the thesis's 48 methods, as the view `methods`, with the
-- figures that it reports for them on 3D-Net-Rich (table 6.5) and on PSB-Rich (table 6.6).
\ir protocol.sql
\ir svg.sql

CREATE OR REPLACE TEMP VIEW methods AS
SELECT keypoints, descriptor, encoding, concat_ws('/', keypoints, descriptor, encoding) AS name,
       jsonb_build_object('preset', 'kayim2014', 'keypoints', keypoints, 'descriptor', descriptor,
                          'encoding', encoding) || :'options' AS options,
       on_3dnet[e], on_psb[e], 3 * line + e AS number
FROM (VALUES
    (1, 'dense', 'sift', '{70.66,72.85,76.71}'::numeric[], '{78.74,80.73,82.88}'::numeric[]),
    (2, 'dense', 'pca-sift', '{70.67,71.45,76.03}', '{78.74,80.75,82.53}'),
    (3, 'dense', 'brisk', '{67.48,71.41,70.37}', '{76.24,76.55,76.48}'),
    (4, 'dense', 'freak', '{62.27,65.44,63.50}', '{72.74,71.64,73.96}'),
    (5, 'sift', 'sift', '{59.80,68.67,70.58}', NULL),
    (6, 'sift', 'pca-sift', '{60.29,66.01,68.76}', NULL),
    (7, 'sift', 'brisk', '{49.38,55.07,59.30}', NULL),
    (8, 'sift', 'freak', '{41.78,48.55,52.37}', NULL),
    (9, 'surf', 'sift', '{42.48,51.96,54.86}', NULL),
    (10, 'surf', 'pca-sift', '{43.95,49.37,54.61}', NULL),
    (11, 'surf', 'brisk', '{50.45,57.24,59.74}', NULL),
    (12, 'surf', 'freak', '{42.06,47.49,50.10}', NULL),
    (13, 'brisk', 'sift', '{37.52,47.98,52.20}', NULL),
    (14, 'brisk', 'pca-sift', '{39.00,45.51,52.19}', NULL),
    (15, 'brisk', 'brisk', '{42.10,48.19,50.29}', NULL),
    (16, 'brisk', 'freak', '{37.34,41.98,46.28}', NULL)
) pairs (line, keypoints, descriptor, on_3dnet, on_psb),
unnest('{bow,vlad,fisher}'::text[]) WITH ORDINALITY encodings (encoding, e);

-- run is NULL until a method has been run under this protocol.
CREATE OR REPLACE TEMP VIEW method_runs AS
SELECT *, eval.run_of(:'protocol', options) AS run FROM methods;

SELECT options AS best FROM methods WHERE name = 'dense/sift/fisher' \gset
SELECT array_agg(options ORDER BY number) AS dense FROM methods WHERE keypoints = 'dense' \gset
