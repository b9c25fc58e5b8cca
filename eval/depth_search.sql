-- Search by one real depth image: each masked object of a frame queries the meshes of its data set,
-- and then those of all sets. The folder holds sets in the BOP layout, SET/models and SET/test.
--
--   psql -v dir=/data/real-frames -f eval/depth_search.sql
\ir lib/shapes.sql
\ir lib/folder.sql

CREATE TEMP TABLE meshes AS
SELECT set, substring(file FROM '\d+')::integer AS object, embed_views(mesh) AS views,
       ARRAY(SELECT embed(depth) FROM render_views(mesh, views => 20)) AS v1_views
FROM pg_ls_dir(:'dir') set, concat_ws('/', :'dir', set, 'models') folder, pg_ls_dir(folder, true, false) file,
     LATERAL (SELECT mesh_read(pg_read_binary_file(folder || '/' || file)) AS mesh
              WHERE file LIKE 'obj%.ply' OFFSET 0) read;

CREATE TEMP TABLE queries AS
WITH scenes AS MATERIALIZED (
    SELECT set, scene, pg_read_file(scene || '/scene_gt.json')::jsonb AS truths,
           pg_read_file(scene || '/scene_gt_info.json')::jsonb AS info,
           pg_read_file(scene || '/scene_camera.json')::jsonb AS cameras
    FROM (SELECT DISTINCT set FROM meshes) sets, concat_ws('/', :'dir', set, 'test') folder,
         pg_ls_dir(folder) number, concat(folder, '/', number) scene
)
SELECT set, (truth ->> 'obj_id')::integer AS object, embed_views(crop) AS views, embed(crop) AS v1,
       (info #>> ARRAY[image, (n - 1)::text, 'visib_fract'])::float8 >= 0.7 AS mostly_visible
FROM scenes, jsonb_each(cameras) c (image, camera), lpad(image, 6, '0') frame,
     jsonb_array_elements(truths -> image) WITH ORDINALITY t (truth, n),
     depth_read(pg_read_binary_file(format('%s/depth/%s.png', scene, frame)),
                scale => 1000 / (camera ->> 'depth_scale')::float8,
                fx => (camera #>> '{cam_K,0}')::float8, fy => (camera #>> '{cam_K,4}')::float8,
                cx => (camera #>> '{cam_K,2}')::float8, cy => (camera #>> '{cam_K,5}')::float8,
                mask => pg_read_binary_file(format('%s/mask_visib/%s_%s.png', scene, frame,
                                                   to_char(n - 1, 'FM000000')))) crop;

SELECT method, among, mostly_visible, count(*) AS crops, eval.percent(avg((place = 1)::int)) AS first,
       eval.percent(avg((place <= 5)::int)) AS "in the top 5"
FROM queries q, unnest('{v1 with 20 views,v2}'::text[]) method, unnest('{its set,all sets}'::text[]) among,
     LATERAL (SELECT m.set, m.object, row_number() OVER (ORDER BY CASE method
                  WHEN 'v2' THEN view_distance(q.views, m.views)
                  ELSE (SELECT min(vec <=> q.v1) FROM unnest(m.v1_views) vec) END) AS place
              FROM meshes m WHERE among = 'all sets' OR m.set = q.set) ranked
WHERE (ranked.set, ranked.object) = (q.set, q.object)
GROUP BY method, among, ROLLUP (mostly_visible) ORDER BY among, mostly_visible, method;
