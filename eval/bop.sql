-- Runs locate() on a data set in the BOP layout, and writes the results in BOP's CSV form.
--
--   psql -v dir=/data/ycbv [-v split=test] [-v models=/data/lm/models] [-v skip='{7}']
--        [-v every=50] [-v options='{...}'] [-v csv=pgshape_ycbv-test.csv] [-v pictures=DIR] -f eval/bop.sql
--
-- With `models` from another set, the frames hold none of the meshes, and every row is false.
-- `skip` lists object numbers to leave out of the locator, and `every` takes every so-many-th frame.
-- An object is found if a row has its number and a pose whose ADD-S is under a tenth of its diameter.
\set ON_ERROR_STOP on
\set QUIET on
\pset footer off
\ir lib/folder.sql
\if :{?split} \else \set split test \endif
\if :{?skip} \else \set skip {} \endif
\if :{?every} \else \set every 1 \endif
\if :{?options} \else \set options {} \endif
\if :{?csv} \else \set csv pgshape.csv \endif
\if :{?models} \set foreign true \else \set foreign false \set models :dir/models \endif
\set models `realpath -m -- :'models'`
CREATE EXTENSION IF NOT EXISTS pgshape;

CREATE FUNCTION pg_temp.json_file(path text) RETURNS jsonb RETURN pg_read_file(path, 0, 1e9::bigint, true)::jsonb;

CREATE TEMP TABLE meshes AS
SELECT obj_id, mesh_with_unit(mesh_read(pg_read_binary_file(:'models' || '/' || file)), 'mm') AS mesh,
       (pg_temp.json_file(:'models' || '/models_info.json') -> obj_id::text ->> 'diameter')::float8 AS diameter
FROM pg_ls_dir(:'models') file, CAST(substring(file FROM '^obj_(\d+)\.ply$') AS int) obj_id
WHERE obj_id <> ALL (:'skip'::int[]) AND obj_id IS NOT NULL;

CREATE TEMP TABLE model AS SELECT train_locator(mesh, obj_id::text) AS locator FROM meshes;

CREATE TEMP TABLE scenes AS
SELECT scene::int AS scene_id, concat_ws('/', :'dir', :'split', scene) AS folder
FROM pg_ls_dir(:'dir' || '/' || :'split') scene WHERE scene ~ '^\d+$';

CREATE TEMP TABLE frames AS
SELECT scene_id, im_id, camera, coalesce(
           (SELECT path FROM format('%s/depth/%s.tif', folder, to_char(im_id, 'FM000000')) path
            WHERE (pg_stat_file(path, true)).size > 0),
           format('%s/depth/%s.png', folder, to_char(im_id, 'FM000000'))) AS path
FROM (SELECT *, key::int AS im_id, row_number() OVER (ORDER BY scene_id, key::int) - 1 AS place
      FROM scenes, jsonb_each(pg_temp.json_file(folder || '/scene_camera.json')) AS entry (key, camera)) listed
WHERE place % :every = 0;

CREATE FUNCTION pg_temp.depth(frame frames) RETURNS depth_image
RETURN depth_read(pg_read_binary_file(frame.path), scale => 1000 / (frame.camera -> 'depth_scale')::float8,
                  fx => (frame.camera #> '{cam_K,0}')::float8, cx => (frame.camera #> '{cam_K,2}')::float8,
                  fy => (frame.camera #> '{cam_K,4}')::float8, cy => (frame.camera #> '{cam_K,5}')::float8);

-- Poses are in millimetres from here on. The time is that of reading the file and of locate().
CREATE TEMP TABLE results (scene_id int, im_id int, obj_id int, score float8, pose float8[]);
CREATE TEMP TABLE times (scene_id int, im_id int, seconds float8);
CREATE PROCEDURE pg_temp.run(options jsonb) LANGUAGE plpgsql AS $$
DECLARE
    frame frames;
    start timestamptz;
BEGIN
    -- The first call prepares the locator.
    PERFORM FROM model, locate(depth_from_array('{{1}}', fx => 500), locator);
    FOR frame IN SELECT * FROM frames ORDER BY scene_id, im_id LOOP
        start := clock_timestamp();
        INSERT INTO results
        SELECT frame.scene_id, frame.im_id, label::int, score,
               ARRAY(SELECT ARRAY[pose[r][1], pose[r][2], pose[r][3], 1000 * pose[r][4]] FROM generate_series(1, 3) r)
        FROM model, locate(pg_temp.depth(frame), locator, options);
        INSERT INTO times VALUES (frame.scene_id, frame.im_id, extract(epoch FROM clock_timestamp() - start));
    END LOOP;
END $$;
CALL pg_temp.run(:'options');

SELECT scene_id, im_id, obj_id, score, array_to_string(pose[1:3][1:3], ' ') AS "R",
       array_to_string(pose[1:3][4:4], ' ') AS t, seconds AS time
FROM results JOIN times USING (scene_id, im_id) ORDER BY scene_id, im_id, score DESC
\g (format=csv tuples_only=off) :csv

\if :{?pictures}
    \setenv PICTURES :pictures
    SELECT format('%s_%s.png %s', scene_id, im_id,
                  translate(encode(locate_picture(pg_temp.depth(frames), locator, :'options'), 'base64'), E'\n', ''))
    FROM frames, model
    \g (format=unaligned tuples_only) |while read -r name png; do echo "$png" | base64 -d >"$PICTURES/$name"; done
\endif

CREATE TEMP TABLE truths AS
SELECT scene_id, key::int AS im_id, place, (object -> 'obj_id')::int AS obj_id,
       coalesce((info -> key -> (place::int - 1) -> 'visib_fract')::float8, 1) AS visible,
       ARRAY(SELECT ARRAY[object -> 'cam_R_m2c' -> 3 * r, object -> 'cam_R_m2c' -> 3 * r + 1,
                          object -> 'cam_R_m2c' -> 3 * r + 2, object -> 'cam_t_m2c' -> r]::float8[]
             FROM generate_series(0, 2) r) AS pose
FROM scenes, pg_temp.json_file(folder || '/scene_gt_info.json') info,
     jsonb_each(pg_temp.json_file(folder || '/scene_gt.json')) AS entry (key, objects),
     jsonb_array_elements(objects) WITH ORDINALITY AS listed (object, place)
WHERE NOT :foreign AND (scene_id, key::int) IN (SELECT scene_id, im_id FROM frames);

-- ADD-S: the mean distance from 100 of one placed mesh's vertices to the nearest of up to 4,000 of
-- the other's. That is a little more than the distance to its surface.
CREATE FUNCTION pg_temp.placed(mesh mesh, pose float8[], most int, OUT x float8, OUT y float8, OUT z float8)
RETURNS SETOF record
BEGIN ATOMIC
    SELECT v[i][1], v[i][2], v[i][3]
    FROM (SELECT mesh_vertices(mesh_transform(mesh, pose || '{0,0,0,1}'::float8[])) AS v OFFSET 0) vertices,
         generate_series(1, array_length(v, 1), 1 + array_length(v, 1) / most) i;
END;

CREATE FUNCTION pg_temp.add_s(mesh mesh, pose float8[], truth float8[]) RETURNS float8
RETURN (WITH b AS MATERIALIZED (SELECT * FROM pg_temp.placed(mesh, truth, 4000))
        SELECT avg(sqrt((SELECT min((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z))
                         FROM b)))
        FROM pg_temp.placed(mesh, pose, 100) a);

-- Each row serves only the object that it is nearest to.
CREATE TEMP TABLE hits AS
SELECT scene_id, im_id, place, error
FROM results JOIN meshes USING (obj_id), LATERAL (
    SELECT place, pg_temp.add_s(mesh, results.pose, truths.pose) AS error FROM truths
    WHERE (truths.scene_id, truths.im_id, truths.obj_id) = (results.scene_id, results.im_id, results.obj_id)
    ORDER BY error LIMIT 1) nearest
WHERE error < diameter / 10;

SELECT CASE WHEN visible >= 0.7 THEN '70% or more' ELSE '10% to 70%' END AS visible,
       count(*) AS objects, count(error) AS found, round(100.0 * count(error) / count(*), 1) AS percent
FROM truths LEFT JOIN (SELECT scene_id, im_id, place, min(error) AS error FROM hits GROUP BY 1, 2, 3) best
     USING (scene_id, im_id, place)
WHERE visible >= 0.1 AND obj_id IN (SELECT obj_id FROM meshes) GROUP BY 1 ORDER BY 1 DESC;

SELECT count(*) AS frames, (SELECT count(*) FROM meshes) AS meshes, (SELECT count(*) FROM results) AS rows,
       round(((SELECT count(*) FROM results) - (SELECT count(*) FROM hits)) / count(*)::numeric, 2)
           AS other_rows_a_frame,
       round(avg(seconds)::numeric, 3) AS seconds_a_frame
FROM times;
