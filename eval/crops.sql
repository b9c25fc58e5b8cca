-- Recognition of real crops by classifiers that were trained on meshes alone. The folder holds data
-- sets in the BOP layout, SET/models and SET/test, with meshes in millimetres. It may also hold
-- unknown/NAME_depthcrop.png and NAME_maskcrop.png, of objects that are in no set, at fx = 570.
--
--   psql -v dir=/data/real-frames [-v options='{...}'] [-v unit=mm] -f eval/crops.sql
--
-- Without a unit, the meshes are used as their files give them, with none.
\ir lib/shapes.sql
\ir lib/folder.sql
\if :{?options} \else \set options {} \endif
\if :{?unit} \else \set unit '' \endif

CREATE FUNCTION pg_temp.file(VARIADIC parts text[]) RETURNS bytea LANGUAGE sql
RETURN pg_read_binary_file(array_to_string(parts, '/'));
CREATE FUNCTION pg_temp.json_file(VARIADIC parts text[]) RETURNS jsonb LANGUAGE sql
RETURN convert_from(pg_temp.file(VARIADIC parts), 'UTF8')::jsonb;

CREATE TEMP TABLE models AS
SELECT set, train_classifier(CASE :'unit' WHEN '' THEN mesh ELSE mesh_with_unit(mesh, nullif(:'unit', '')) END,
                             substring(file FROM '\d+')::integer::text, :'options'::jsonb) AS classifier
FROM pg_ls_dir(:'dir') set, pg_ls_dir(concat_ws('/', :'dir', set, 'models'), true, false) file,
     LATERAL (SELECT mesh_read(pg_temp.file(:'dir', set, 'models', file)) AS mesh
              WHERE file LIKE 'obj%.ply' OFFSET 0) meshes
GROUP BY set;

CREATE TEMP TABLE objects AS
SELECT set, truth ->> 'obj_id' AS label,
       (info #>> ARRAY[image, (n - 1)::text, 'visib_fract'])::float8 >= 0.7 AS whole, frame,
       depth_mask(frame, pg_temp.file(scene, 'mask_visib',
                  format('%s_%s.png', lpad(image, 6, '0'), to_char(n - 1, 'FM000000')))) AS masked
FROM models, pg_ls_dir(concat_ws('/', :'dir', set, 'test')) number,
     concat_ws('/', :'dir', set, 'test', number) scene,
     pg_temp.json_file(scene, 'scene_gt_info.json') info,
     jsonb_each(pg_temp.json_file(scene, 'scene_camera.json')) cameras (image, camera),
     depth_read(pg_temp.file(scene, 'depth', lpad(image, 6, '0') || '.png'),
                scale => 1000 / (camera ->> 'depth_scale')::float8,
                fx => (camera #>> '{cam_K,0}')::float8, fy => (camera #>> '{cam_K,4}')::float8,
                cx => (camera #>> '{cam_K,2}')::float8, cy => (camera #>> '{cam_K,5}')::float8) frame,
     jsonb_array_elements(pg_temp.json_file(scene, 'scene_gt.json') -> image)
         WITH ORDINALITY truths (truth, n);

-- The mask widened by 4 pixels each way, as a PGM file, and the box of that.
CREATE FUNCTION pg_temp.widened(masked depth_image, OUT mask bytea, OUT box integer[])
LANGUAGE sql AS $$
    WITH size AS (SELECT depth_width(masked) AS w, depth_height(masked) AS h),
    pixels AS (SELECT (i - 1)::integer AS i
               FROM unnest(depth_to_array(masked)) WITH ORDINALITY p (z, i) WHERE z > 0),
    runs AS (SELECT min(i) / w AS y, min(i) % w AS x0, max(i) % w + 1 AS x1
             FROM size, (SELECT i, i - row_number() OVER (ORDER BY i) AS run FROM pixels) numbered
             GROUP BY run, i / w, w),
    lines AS (SELECT y + dy AS y, range_agg(int4range(greatest(x0 - 4, 0), least(x1 + 4, w))) AS xs
              FROM size, runs, generate_series(-4, 4) dy GROUP BY 1)
    SELECT convert_to(format(E'P2 %s %s 1\n', w, h) || string_agg(coalesce(
               (SELECT string_agg((xs @> x)::integer || ' ', '' ORDER BY x)
                FROM generate_series(0, w - 1) x WHERE xs IS NOT NULL),
               repeat('0 ', w)), E'\n' ORDER BY y), 'UTF8'),
           ARRAY[min(lower(xs)), min(y) FILTER (WHERE xs IS NOT NULL),
                 max(upper(xs)), max(y) FILTER (WHERE xs IS NOT NULL) + 1]
    FROM size, generate_series(0, h - 1) y LEFT JOIN lines USING (y) GROUP BY w, h
$$;

CREATE TEMP TABLE crops AS
SELECT set, label, whole, kind, crop
FROM objects, pg_temp.widened(masked),
     LATERAL (VALUES ('1 true mask', masked), ('2 mask 4 pixels wider', depth_mask(frame, mask)),
                     ('3 its box', depth_crop(frame, box))) cuts (kind, crop);

-- A crop that is refused counts as wrong, and as unknown.
CREATE FUNCTION pg_temp.try_scores(crop depth_image, model shape_classifier) RETURNS shape_scores
LANGUAGE plpgsql AS $$
BEGIN
    RETURN scores(crop, model);
EXCEPTION WHEN data_exception THEN
    RETURN NULL;
END $$;

SELECT kind, set, count(*) AS crops, count(*) FILTER (WHERE best_label(s) = label) AS named,
       count(*) FILTER (WHERE s IS NULL) AS refused, count(*) FILTER (WHERE whole) AS whole,
       count(*) FILTER (WHERE whole AND best_label(s) = label) AS whole_named,
       count(*) FILTER (WHERE whole AND familiarity(s) >= 0.5) AS whole_familiar
FROM crops JOIN models USING (set), pg_temp.try_scores(crop, classifier) s
GROUP BY kind, ROLLUP (set) ORDER BY kind, set;

SELECT setseed(0) \gset
CREATE TEMP TABLE strangers AS
SELECT set, 'other sets' AS kind, masked AS crop FROM objects
UNION ALL
SELECT NULL, 'unknown/', depth_read(pg_temp.file(:'dir', 'unknown', file), fx => 570,
           mask => pg_temp.file(:'dir', 'unknown', replace(file, 'depthcrop', 'maskcrop')))
FROM pg_ls_dir(:'dir' || '/unknown', true, false) file WHERE file LIKE '%depthcrop.png'
UNION ALL -- discs of noise, from 5 mm to 30 cm deep
SELECT NULL, 'noise', depth_from_array(array_agg(line), fx => 570)
FROM (SELECT n, array_agg(CASE WHEN x * x + y * y < 1500 THEN 0.8 + 0.004 * 1.24 ^ n * random() END
                          ORDER BY x) AS line
      FROM generate_series(1, 20) n, generate_series(-40, 40) y, generate_series(-40, 40) x
      GROUP BY n, y ORDER BY n, y) lines GROUP BY n;

SELECT kind AS strangers, models.set AS classifier, count(*) AS crops,
       count(*) FILTER (WHERE familiarity(pg_temp.try_scores(crop, classifier)) >= 0.5) AS familiar
FROM strangers JOIN models ON models.set IS DISTINCT FROM strangers.set
GROUP BY kind, ROLLUP (models.set) ORDER BY 1, 2;
