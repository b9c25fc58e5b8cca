-- Leaves five PSB-Rich classes out of training, and measures how well familiarity() tells their
-- test views from those of the other classes. Draws 0 to 3 leave out different classes.
--
--   psql -v dir=/data/psb [-v draw=0] [-v options='{...}'] [-v validate=on] -f eval/familiarity.sql
\set train_on meshes
\if :{?roll} \else \set roll random \endif
\if :{?test_views} \else \set test_views 10 \endif
\if :{?draw} \else \set draw 0 \endif
\ir lib/protocol.sql

CREATE TEMP TABLE left_out AS
SELECT label FROM eval.members(:'protocol', 'train') GROUP BY label
ORDER BY md5(label) OFFSET 5 * :draw LIMIT 5;
SELECT string_agg(label, ', ') AS left_out FROM left_out;

CREATE TEMP TABLE model AS
SELECT train_classifier(mesh, label, :'options') AS classifier
FROM eval.members(:'protocol', 'train') WHERE label NOT IN (TABLE left_out);

CREATE TEMP TABLE tested AS
SELECT shape, label NOT IN (TABLE left_out) AS known, scores(depth, (TABLE model))
FROM eval.views(:'protocol', 'test');

-- The area under the ROC curve is the chance that a known case outranks an unknown one.
WITH cases (input, known, familiarity) AS (
    SELECT 'one view', known, familiarity(scores) FROM tested
    UNION ALL
    SELECT :test_views || ' views pooled', known, familiarity(pool(scores))
    FROM tested GROUP BY shape, known
), ranked AS (
    SELECT *, count(*) FILTER (WHERE NOT known) OVER (PARTITION BY input, familiarity) AS tied,
           count(*) FILTER (WHERE NOT known) OVER (PARTITION BY input ORDER BY familiarity) AS beaten
    FROM cases
)
SELECT input,
       round(avg(beaten - tied / 2.0) FILTER (WHERE known)
             / count(*) FILTER (WHERE NOT known), 3) AS auroc,
       eval.percent(avg((familiarity >= 0.5)::integer) FILTER (WHERE known)) AS known_accepted,
       eval.percent(avg((familiarity < 0.5)::integer) FILTER (WHERE NOT known)) AS unknown_rejected
FROM ranked GROUP BY input ORDER BY input DESC;
