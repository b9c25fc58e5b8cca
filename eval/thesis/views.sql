-- Figure 6.7: accuracy against the number of views pooled, under the three rules.
-- Figure 6.8 is the same with -v method=dense/freak/vlad.
\ir ../lib/thesis.sql

\if :{?method} \else \set method dense/sift/fisher \endif
SELECT options AS recipe, translate(name, '/', '-') AS file FROM methods WHERE name = :'method' \gset
CALL eval.run(:'protocol', :'recipe'::jsonb);

CREATE OR REPLACE TEMP VIEW curves AS
SELECT pooling, views, eval.percent_right(eval.run_of(:'protocol', :'recipe'), views, pooling) AS percent
FROM unnest('{average,vote,max}'::text[]) pooling,
     unnest('{1,2,3,4,5,7,10,15,20,25,30,40,50}'::integer[]) views
WHERE views <= :test_views;

SELECT eval.line_plot(:'method' || ' with several views', :'setup', 'views pooled', 'percent right',
                      array_agg(pooling), array_agg(views::numeric), array_agg(percent))
FROM curves \g (format=unaligned tuples_only=on) :out/views-:file.svg

SELECT views, pooling, percent FROM curves \crosstabview
