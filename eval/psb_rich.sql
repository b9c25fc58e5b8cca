-- Recognition under the PSB-Rich protocol, from one view and from 20 pooled, for any recipe.
--
--   psql -v dir=/data/psb -v options='{"preset": "kayim2014"}' [-v roll=random] [-v quick=on] \
--        -f eval/psb_rich.sql
\ir lib/protocol.sql

CALL eval.run(:'protocol', :'options'::jsonb);

SELECT options, eval.percent_right(run) AS one_view, :pooled AS views,
       eval.percent_right(run, :pooled) AS pooled, cpu_seconds, peak_mb
FROM eval.runs WHERE run = eval.run_of(:'protocol', :'options');
