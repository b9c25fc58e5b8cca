-- Tables 6.1 to 6.3: accuracy against the size of the dictionary, for dense SIFT.
\ir ../lib/thesis.sql

-- The largest size is the preset's own, so that run is shared with the other scripts.
CREATE OR REPLACE TEMP VIEW sizes AS
SELECT encoding, words, published[i], number,
       CASE WHEN i = 4 THEN options - 'words' ELSE options || jsonb_build_object('words', words) END
           AS options
FROM (VALUES ('bow', '{512,1024,2048,4096}'::integer[], '{59.76,65.06,68.58,70.66}'::numeric[]),
             ('vlad', '{32,64,128,256}', '{67.79,69.73,71.56,72.85}'),
             ('fisher', '{16,32,64,128}', '{69.75,72.80,75.15,76.71}')) t (encoding, sizes, published)
JOIN methods USING (encoding), unnest(sizes) WITH ORDINALITY s (words, i)
WHERE keypoints = 'dense' AND descriptor = 'sift';

SELECT array_agg(options ORDER BY number, words) AS recipes FROM sizes \gset
CALL eval.run(:'protocol', VARIADIC :'recipes'::jsonb[]);

SELECT encoding, words, eval.percent_right(eval.run_of(:'protocol', options)) AS percent,
       published AS thesis_on_3dnet
FROM sizes ORDER BY number, words;
