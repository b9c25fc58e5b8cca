-- Retrieval of labelled machine parts, each first rotated at random. Classes differ greatly in size,
-- so the figures are means over classes. The folder's labels.tsv has a path and a label on each line.
--
--   psql -v dir=/data/cad-parts/freecad [-v encoders='{v1,v2,trained}'] -f eval/parts_retrieval.sql
--
-- "trained" is train_encoder() on these same parts, without their labels.
\if :{?encoders} \else \set encoders '{v1,v2,trained}' \endif
\ir lib/shapes.sql
\ir lib/folder.sql

CREATE TEMP TABLE parts AS
SELECT id, split_part(line, E'\t', 2) AS label, mesh_transform(mesh, eval.random_rotation(id)) AS mesh
FROM string_to_table(rtrim(pg_read_file(:'dir' || '/labels.tsv'), E'\n'), E'\n') WITH ORDINALITY lines (line, id),
     mesh_try_read(pg_read_binary_file(:'dir' || '/' || split_part(line, E'\t', 1)))
WHERE mesh IS NOT NULL;

CREATE TEMP TABLE encoders AS
SELECT name, CASE name WHEN 'trained' THEN (SELECT train_encoder(mesh) FROM parts)
             ELSE builtin_encoder(name) END AS model
FROM unnest(:'encoders'::text[]) name;

CREATE TEMP TABLE vectors AS
SELECT name AS encoder, id, label, embed(mesh, model) AS vec,
       CASE name WHEN 'v2' THEN embed_views(mesh) END AS views
FROM encoders, parts;

\ir lib/ranking.sql

SELECT method, count(nn) AS classes, eval.percent(avg(nn)) AS nn, eval.percent(avg(first_tier)) AS first_tier
FROM (SELECT method, (retrieval(query, query_label, id, label, distance)).*
      FROM pairs GROUP BY method, query_label) classes
GROUP BY method ORDER BY method;
