-- The purity of catalog_clusters on the FreeCAD library, and how often catalog_labels is right when
-- one row in ten has a label. freecad/labels.tsv has a path and a label on each line.
--
--   psql -v dir=/data/cad-parts -f eval/catalog_clusters.sql
\set pattern '^$'
\ir lib/library.sql

CREATE TEMP TABLE truth AS
SELECT 'freecad/' || split_part(line, E'\t', 1) AS path, split_part(line, E'\t', 2) AS class
FROM string_to_table(pg_read_file(:'dir' || '/freecad/labels.tsv'), E'\n') line;

CREATE TEMP VIEW freecad AS
SELECT id, mesh, missing, shape_size, shape_vec, shape_sketch, shape_data, class,
       CASE WHEN hashtext(path) % 10 = 0 THEN class END AS label
FROM eval.library LEFT JOIN truth USING (path) WHERE path LIKE 'freecad/%';

-- Rows with no class are clustered, but not scored.
WITH clusters AS (SELECT cluster, class FROM catalog_clusters('freecad') JOIN freecad USING (id)),
     majorities AS (SELECT cluster, mode() WITHIN GROUP (ORDER BY class) AS majority FROM clusters GROUP BY cluster),
     classes AS (SELECT count(*) AS size, avg((class = majority)::int) AS purity
                 FROM clusters JOIN majorities USING (cluster) WHERE class IS NOT NULL GROUP BY class)
SELECT (SELECT count(*) FROM clusters) AS rows, (SELECT count(*) FROM majorities) AS clusters,
       round(sum(size * purity) / sum(size), 3) AS purity, round(avg(purity), 3) AS "mean over classes"
FROM classes;

SELECT sum(size) AS "labels suggested", eval.percent(sum(size * share) / sum(size)) AS right,
       eval.percent(avg(share)) AS "mean over classes"
FROM (SELECT count(*) AS size, avg((suggested.label = class)::int) AS share
      FROM catalog_labels('freecad') suggested JOIN freecad USING (id) WHERE class IS NOT NULL GROUP BY class) classes;
