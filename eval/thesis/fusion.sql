-- Figure 6.10 and table 6.9: the 12 dense methods fused on each view, chosen greedily.
-- As in the thesis, the choice looks at the views that it is then measured on, which flatters it.
\ir ../lib/thesis.sql

CALL eval.run(:'protocol', VARIADIC :'dense'::jsonb[]);

-- Starts from the best run, and at each step adds the one that gives the highest accuracy.
CREATE OR REPLACE FUNCTION eval.greedy_fusion(runs integer[], pooling text)
RETURNS TABLE (step integer, run integer, percent numeric) LANGUAGE plpgsql STABLE AS $$
DECLARE
    chosen integer[] := '{}';
BEGIN
    FOR i IN 1 .. cardinality(runs) LOOP
        SELECT i, candidate, (SELECT eval.percent(accuracy(label, predicted))
                              FROM (SELECT label, best_label(pool(scores, pooling)) AS predicted
                                    FROM eval.scores s WHERE s.run = ANY (chosen || candidate)
                                    GROUP BY shape, view, label) fused)
        INTO step, run, percent
        FROM unnest(runs) candidate WHERE candidate <> ALL (chosen) ORDER BY 3 DESC, 2 LIMIT 1;
        chosen := chosen || run;
        RETURN NEXT;
    END LOOP;
END $$;

DROP TABLE IF EXISTS eval.fusion;
CREATE TABLE eval.fusion AS
SELECT pooling, step, name, percent
FROM unnest('{average,vote,max}'::text[]) pooling,
     eval.greedy_fusion(ARRAY(SELECT run FROM method_runs WHERE keypoints = 'dense'), pooling)
JOIN method_runs USING (run)
ORDER BY pooling, step;

SELECT eval.line_plot('Methods fused on one view', :'setup', 'methods', 'percent right',
                      array_agg(pooling), array_agg(step::numeric), array_agg(percent))
FROM eval.fusion \g (format=unaligned tuples_only=on) :out/fusion.svg

SELECT step, pooling, percent || ' ' || name FROM eval.fusion ORDER BY step, pooling \crosstabview
