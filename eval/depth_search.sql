-- Search by one real depth image: each masked object of a frame queries the meshes of its data set,
-- and then those of all sets. The folder holds sets in the BOP layout, SET/models and SET/test.
--
--   psql -v dir=/data/real-frames [-v candidates=20] -f eval/depth_search.sql
\if :{?candidates} \else \set candidates 20 \endif
\ir lib/shapes.sql
\ir lib/folder.sql

CREATE TEMP TABLE meshes AS
SELECT set, substring(file FROM '\d+')::integer AS object, mesh, embed_views(mesh) AS views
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
SELECT set, (truth ->> 'obj_id')::integer AS object, crop, embed_views(crop) AS views,
       (info #>> ARRAY[image, (n - 1)::text, 'visib_fract'])::float8 >= 0.7 AS mostly_visible
FROM scenes, jsonb_each(cameras) c (image, camera), lpad(image, 6, '0') frame,
     jsonb_array_elements(truths -> image) WITH ORDINALITY t (truth, n),
     depth_read(pg_read_binary_file(format('%s/depth/%s.png', scene, frame)),
                scale => 1000 / (camera ->> 'depth_scale')::float8,
                fx => (camera #>> '{cam_K,0}')::float8, fy => (camera #>> '{cam_K,4}')::float8,
                cx => (camera #>> '{cam_K,2}')::float8, cy => (camera #>> '{cam_K,5}')::float8,
                mask => pg_read_binary_file(format('%s/mask_visib/%s_%s.png', scene, frame,
                                                   to_char(n - 1, 'FM000000')))) crop;

CREATE TEMP TABLE places AS
SELECT among, mostly_visible, q.set, array_position(ids, q.set || q.object) AS by_views,
       (SELECT place FROM rerank_by_depth(q.crop, ids, shapes) WITH ORDINALITY r (id, distance, place)
        WHERE id = q.set || q.object) AS reranked
FROM queries q, unnest('{its set,all sets}'::text[]) among,
     LATERAL (SELECT array_agg(id) AS ids, array_agg(mesh) AS shapes
              FROM (SELECT m.set || m.object AS id, mesh FROM meshes m WHERE among = 'all sets' OR m.set = q.set
                    ORDER BY view_distance(q.views, m.views) LIMIT :candidates) nearest) c;

SELECT method, among, mostly_visible, count(*) AS crops,
       eval.percent(avg(((place = 1) IS TRUE)::int)) AS first,
       eval.percent(avg(((place <= 5) IS TRUE)::int)) AS "in the top 5"
FROM places, LATERAL (VALUES ('view_distance', by_views), ('then rerank_by_depth', reranked)) m (method, place)
GROUP BY method, among, ROLLUP (mostly_visible) ORDER BY among, mostly_visible, method DESC;

BEGIN;
SELECT catalog_create('eval.known') \gset
INSERT INTO eval.known (path, mesh) SELECT set || object, mesh FROM meshes;
SELECT 'catalog_search' AS method, eval.percent(avg((path = set || object)::int)) AS first
FROM queries, catalog_search('eval.known', crop, 1) JOIN eval.known USING (id);
ROLLBACK;
