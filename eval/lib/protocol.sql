-- Loads :dir, and gathers the script's variables into :protocol. The defaults are those of the
-- thesis (Kayim 2014, section 6.2); docs/evaluation.md describes them.
\set ON_ERROR_STOP on
\if :{?min_class} \else \set min_class 20 \endif
\if :{?quick} \else \set quick off \endif
\if :quick
    \if :{?train_views} \else \set train_views 10 \endif
    \if :{?test_views} \else \set test_views 20 \endif
\endif
\if :{?train_views} \else \set train_views 100 \endif
\if :{?test_views} \else \set test_views 50 \endif
\if :{?roll} \else \set roll upright \endif
\if :{?up} \else \set up y \endif
\if :{?layout} \else \set layout icosahedron \endif
\if :{?size} \else \set size 256 \endif
\if :{?train_on} \else \set train_on views \endif
\if :{?validate} \else \set validate off \endif
\if :{?options} \else \set options {} \endif
\if :{?memory} \else \set memory 1GB \endif
\if :{?fresh} \else \set fresh off \endif

\ir ../load.sql
\ir runs.sql

SET maintenance_work_mem = :'memory';
SELECT jsonb_build_object(
    'folders', :'folders'::jsonb, 'min_class', :'min_class'::integer,
    'train_views', :'train_views'::integer, 'test_views', :'test_views'::integer,
    'roll', :'roll'::text, 'up', :'up'::text, 'layout', :'layout'::text, 'size', :'size'::integer,
    'train_on', :'train_on'::text, 'validate', :'validate'::boolean) AS protocol \gset
SELECT eval.describe(:'protocol') AS setup, least(20, :'test_views'::integer) AS pooled \gset
\if :fresh
    DELETE FROM eval.runs WHERE protocol = :'protocol';
\endif
\echo :setup
