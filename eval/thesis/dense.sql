-- Tables 6.6 and 6.7: the 12 methods on dense keypoints.
\ir ../lib/thesis.sql

CALL eval.run(:'protocol', VARIADIC :'dense'::jsonb[]);

SELECT descriptor, encoding, eval.percent_right(run) AS percent, on_psb AS thesis_on_psb
FROM method_runs WHERE keypoints = 'dense' ORDER BY number;
