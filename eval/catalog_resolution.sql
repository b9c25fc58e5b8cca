-- How the resolution of catalog_clusters trades purity against the number of groups, on generated
-- libraries. Each has 30 families, the k-th with 1/k of the rows of the first. In every other family
-- the rows are series, of 20 relatives of one design. v2 was trained on other seeds of these families.
--
--   psql [-v libraries=3] [-v resolutions='{0.5,1,2}'] -f eval/catalog_resolution.sql
\if :{?libraries} \else \set libraries 3 \endif
\if :{?resolutions} \else \set resolutions '{0.25,0.35,0.5,0.7,1,1.4,2,2.8}' \endif
\ir lib/shapes.sql

SELECT catalog_create('eval.generated') \g /dev/null
INSERT INTO eval.generated (folder, path, label, mesh)
SELECT library, family || ' ' || i, family,
       CASE place % 2 WHEN 0 THEN generate_mesh(1000 * library + i, family)
                      ELSE generate_mesh(1000 * library + i / 20, family, i % 20) END
FROM generate_series(1, :libraries) library,
     LATERAL (SELECT family, row_number() OVER (ORDER BY hashtextextended(family, library)) AS place
              FROM mesh_families(2) ORDER BY place LIMIT 30) families,
     generate_series(1, 400 / place) i
WHERE library::text NOT IN (SELECT folder FROM eval.generated);

SET eval.library = 1;
CREATE TEMP VIEW library AS SELECT * FROM eval.generated WHERE folder = current_setting('eval.library');

CREATE FUNCTION pg_temp.clusters(number int, resolution float8, OUT groups bigint, OUT purity numeric,
                                 OUT completeness numeric) LANGUAGE sql AS $$
    SELECT set_config('eval.library', number::text, true);
    WITH cells AS (SELECT cluster, label, count(*) AS size
                   FROM catalog_clusters('library', jsonb_build_object('resolution', resolution)) JOIN library USING (id)
                   GROUP BY cluster, label),
         by_cluster AS (SELECT max(size) FROM cells GROUP BY cluster),
         by_family AS (SELECT max(size) FROM cells GROUP BY label)
    SELECT count(DISTINCT cluster), (SELECT sum(max) FROM by_cluster) / sum(size), (SELECT sum(max) FROM by_family) / sum(size)
    FROM cells;
$$;

SELECT resolution, round(avg(groups) / 30, 2) AS "groups a family", eval.percent(avg(purity)) AS purity,
       eval.percent(avg(completeness)) AS "in its family's largest group"
FROM unnest(:'resolutions'::float8[]) resolution, generate_series(1, :libraries) number, pg_temp.clusters(number, resolution)
GROUP BY resolution ORDER BY resolution;
