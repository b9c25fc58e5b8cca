-- How many of the labelled objects in table-top frames depth_objects() finds, with an intersection
-- over union of at least 0.7. The folder holds pairs NAME.depth.png and NAME.objects.png.
--
--   psql -v dir=/data/table-scenes -f eval/table_scenes.sql
--
-- An object is free-standing if it shares no cube of a 1 cm grid, nor a neighbouring one, with
-- another. Cubes with under 4 pixels do not count, since the labels stray a little at the edges.
\ir lib/shapes.sql
\ir lib/folder.sql

CREATE TEMP TABLE frames AS
SELECT name,
       depth_read(pg_read_binary_file(format('%s/%s.depth.png', :'dir', name)), fx => 525) AS depth,
       depth_read(pg_read_binary_file(format('%s/%s.objects.png', :'dir', name)),
                  black => 0, white => 255) AS labels
FROM pg_ls_dir(:'dir') file, substring(file FROM '(.*)\.depth\.png$') name WHERE name IS NOT NULL;

CREATE FUNCTION pg_temp.pixels(image depth_image, x0 integer DEFAULT 0, y0 integer DEFAULT 0)
RETURNS TABLE (x integer, y integer, value real) LANGUAGE sql AS $$
    SELECT x0 + (i - 1) % width, y0 + (i - 1) / width, value
    FROM depth_width(image) width, unnest(depth_to_array(image)) WITH ORDINALITY pixel (value, i)
    WHERE value > 0
$$;

CREATE TEMP TABLE truth AS
SELECT name, value::integer AS label, x, y, distances[y + 1][x + 1] AS z
FROM frames, depth_to_array(depth) distances, pg_temp.pixels(labels)
WHERE distances[y + 1][x + 1] > 0;

CREATE TEMP TABLE found AS
SELECT name, object, x, y, area
FROM frames, depth_objects(depth), depth_pixels(crop) area, pg_temp.pixels(crop, box[1], box[2]);

CREATE TEMP TABLE cubes AS
SELECT name, label, floor((x - 319.5) * z / 5.25) AS i, floor((y - 239.5) * z / 5.25) AS j,
       floor(z * 100) AS k
FROM truth GROUP BY 1, 2, 3, 4, 5 HAVING count(*) >= 4;
ANALYZE truth, found, cubes;

CREATE TEMP TABLE objects AS
WITH touching AS (
    SELECT DISTINCT a.name, a.label
    FROM cubes a, generate_series(-1, 1) di, generate_series(-1, 1) dj, cubes b
    WHERE (b.name, b.i, b.j) = (a.name, a.i + di, a.j + dj) AND abs(b.k - a.k) <= 1
      AND b.label <> a.label
), overlap AS (
    SELECT name, label, area, count(*) AS shared
    FROM truth JOIN found USING (name, x, y) GROUP BY name, label, object, area
)
SELECT name, label, (name, label) NOT IN (TABLE touching) AS free_standing,
       coalesce(max(shared::float8 / (pixels + area - shared)), 0) AS iou
FROM (SELECT name, label, count(*) AS pixels FROM truth GROUP BY name, label) sizes
LEFT JOIN overlap USING (name, label) GROUP BY name, label;

SELECT CASE WHEN free_standing THEN 'free-standing' WHEN NOT free_standing THEN 'touching'
            ELSE 'all' END AS kind,
       count(*) AS objects, count(*) FILTER (WHERE iou >= 0.7) AS found,
       round(avg(iou)::numeric, 3) AS mean_iou
FROM objects GROUP BY ROLLUP (free_standing) ORDER BY free_standing DESC NULLS LAST;
