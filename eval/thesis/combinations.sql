-- Table 6.5: all 48 combinations of keypoints, descriptor and encoding.
\ir ../lib/thesis.sql

SELECT array_agg(options ORDER BY number) AS recipes FROM methods \gset
CALL eval.run(:'protocol', VARIADIC :'recipes'::jsonb[]);

SELECT keypoints, descriptor,
       min(percent) FILTER (WHERE encoding = 'bow') AS bow,
       min(percent) FILTER (WHERE encoding = 'vlad') AS vlad,
       min(percent) FILTER (WHERE encoding = 'fisher') AS fisher,
       string_agg(on_3dnet::text, ' / ' ORDER BY number) AS thesis_on_3dnet
FROM method_runs, eval.percent_right(run) percent
GROUP BY keypoints, descriptor ORDER BY min(number);
