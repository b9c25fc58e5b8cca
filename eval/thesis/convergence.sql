-- Figures 6.1 and 6.2: the convergence of k-means and of EM, on dense SIFT.
\ir ../lib/thesis.sql

SELECT options AS vlad FROM methods WHERE name = 'dense/sift/vlad' \gset
CALL eval.run(:'protocol', :'vlad'::jsonb, :'best'::jsonb);

CREATE OR REPLACE TEMP VIEW plots AS
SELECT encoding, eval.line_plot('Convergence of ' || title, :'setup', 'iteration', channel->>'objective',
                                array_agg(channel->>'words' || ' words'), array_agg(iteration::numeric),
                                array_agg(value::numeric)) AS plot
FROM (VALUES ('dense/sift/vlad', 'k-means'), ('dense/sift/fisher', 'EM')) t (name, title)
JOIN method_runs USING (name) JOIN eval.runs USING (run),
     jsonb_extract_path(info, 'encoder', 'channels', '0') channel,
     jsonb_array_elements(channel->'trace') WITH ORDINALITY trace (value, iteration)
GROUP BY encoding, title, channel;

SELECT plot FROM plots WHERE encoding = 'vlad' \g (format=unaligned tuples_only=on) :out/k-means.svg
SELECT plot FROM plots WHERE encoding = 'fisher' \g (format=unaligned tuples_only=on) :out/em.svg
