-- Loads PSB, or any folder with a subfolder of meshes for each class, into eval.shapes.
--
--   psql -v dir=/data/psb [-v min_class=20] -f eval/load.sql
--
-- It leaves the folder's full path in :dir, and that of :second_dir, if set, beside it in :folders.
\ir lib/shapes.sql
\ir lib/folder.sql
\if :{?min_class} \else \set min_class 1 \endif

CALL eval.load(:'dir', :'min_class');
\if :{?second_dir}
    \set second_dir `realpath -m -- :'second_dir'`
    CALL eval.load(:'second_dir', :'min_class');
    SELECT jsonb_build_array(:'dir'::text, :'second_dir'::text) AS folders \gset
\else
    SELECT jsonb_build_array(:'dir'::text) AS folders \gset
\endif
