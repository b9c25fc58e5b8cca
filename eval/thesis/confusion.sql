-- Figures 6.3 to 6.6 and 6.9, and table 6.8: what dense SIFT with Fisher vectors confuses, from one
-- view and from 20.
\ir ../lib/thesis.sql

CALL eval.run(:'protocol', :'best'::jsonb);
SELECT eval.run_of(:'protocol', :'best') AS run \gset

SELECT eval.confusion_plot('dense/sift/fisher from one view, in percent', :'setup',
                           array_agg(label), array_agg(predicted))
FROM eval.decisions(:run, 1) \g (format=unaligned tuples_only=on) :out/confusion.svg

SELECT eval.confusion_plot(format('dense/sift/fisher from %s views, in percent', :pooled), :'setup',
                           array_agg(label), array_agg(predicted))
FROM eval.decisions(:run, :pooled) \g (format=unaligned tuples_only=on) :out/confusion-pooled.svg

WITH worst AS (
    SELECT ARRAY[label, predicted] AS pair
    FROM eval.decisions(:run, 1) WHERE predicted IS NOT NULL GROUP BY label, predicted
    ORDER BY label = predicted, count(*) / sum(count(*)) OVER (PARTITION BY label) DESC, 1 LIMIT 1
)
SELECT eval.gallery('The most confused classes', :'setup',
                    array_agg(label), array_agg(thumbnail(mesh, 96)))
FROM (SELECT *, row_number() OVER (PARTITION BY label ORDER BY shape) AS number
      FROM eval.members(:'protocol', 'test'), worst WHERE label = ANY (pair)) shown
WHERE number <= 5 \g (format=unaligned tuples_only=on) :out/confused-classes.svg

SELECT label AS hardest_classes, one_view, pooled
FROM (SELECT label, eval.percent(accuracy(label, predicted)) AS one_view
      FROM eval.decisions(:run, 1) GROUP BY label) one
JOIN (SELECT label, eval.percent(accuracy(label, predicted)) AS pooled
      FROM eval.decisions(:run, :pooled) GROUP BY label) many USING (label)
ORDER BY one_view, label LIMIT 8;
