#!/usr/bin/env bash
# Locators are dumped and granted like other models, locating can be cancelled, and eval/bop.sql
# finds the objects of a data set that is made here.
. "$(dirname "$0")/lib.sh"

sql "CREATE TABLE things AS SELECT item::int, mesh_to_unit(mesh_with_unit(generate_mesh(3, family), '0.07 meter'), 'mm') AS mesh
	FROM unnest('{teapot,quadruped,toilet}'::text[]) WITH ORDINALITY AS listed (family, item);
	CREATE TABLE scene AS SELECT meshes, simulate_frame(meshes, 1, '{\"objects\": 3, \"clutter\": 0}') AS depth
	FROM (SELECT array_agg(mesh ORDER BY item) AS meshes FROM things) listed;
	CREATE TABLE truths AS SELECT item, pose, visible FROM scene, simulate_objects(meshes, 1, '{\"objects\": 3, \"clutter\": 0}');
	INSERT INTO shape_locators SELECT 'default', train_locator(mesh, item::text) FROM things"
query='SELECT label, pose, score FROM scene, locate(depth)'
rows=$(sql "$query")
is "$(wc -l <<<"$rows")" 3 'three objects are found'

createdb "restored_$$"
pg_dump | psql -Xq -v ON_ERROR_STOP=1 -d "restored_$$" >/dev/null
is "$(sql "$query" -d "restored_$$")" "$rows" 'a restored locator gives the same rows'

sql "CREATE ROLE picker_$$; GRANT SELECT ON scene TO picker_$$"
is "$(sql "SET ROLE picker_$$; $query")" "$rows" 'any role can use a locator'
fails "SET ROLE picker_$$; DELETE FROM shape_locators" 'permission denied' 'but not change it'

many='locate(depth, (SELECT train_locator(mesh, i::text) FROM things, generate_series(1, 333) i)) FROM scene'
fails "SELECT $many" "999 meshes needs 781 MB, and pgshape.model_cache_size is 256 MB" 'a locator must fit in the cache'

open_session
ask "SET pgshape.model_cache_size = '781MB'"
ask 'SET max_parallel_workers_per_gather = 0' # the cancel waits for this process's own time
for call in "locate(depth, options => '{\"effort\": 20}') FROM scene, generate_series(1, 100)" \
	"$many" \
	"simulate_frame(meshes, i, '{\"objects\": 200, \"width\": 2048, \"height\": 2048, \"camera\": \"stereo\"}')
		FROM scene, generate_series(1, 100) i"; do
	like "$(cancel_after 300 "SELECT count(*) FROM (SELECT $call OFFSET 0) calls WHERE calls IS NOT NULL")" 'due to user request.*stopped in [0-9]{1,3} ms' "cancelled: ${call:0:40}"
done

# save FILE EXPRESSION FROM writes a bytea into the data set, whose depth unit is a tenth of a millimetre.
set=$work/set
mkdir -p "$set/models" "$set/test/000007/depth"
save() { sql "SELECT encode($2, 'base64') $3" | base64 -d >"$set/$1"; }
for item in 1 2 3; do
	save "models/obj_00000$item.ply" "mesh_write(mesh, 'ply')" "FROM things WHERE item = $item"
done
save test/000007/depth/000004.png "depth_write(depth, 'png', 10000)" 'FROM scene'
sql "SELECT jsonb_object_agg(item, jsonb_build_object('diameter', (mesh_size(mesh))[1])) FROM things" >"$set/models/models_info.json"
echo '{"4": {"cam_K": [600, 0, 319.5, 0, 600, 239.5, 0, 0, 1], "depth_scale": 0.1}}' >"$set/test/000007/scene_camera.json"
sql "SELECT jsonb_build_object('4', jsonb_agg(jsonb_build_object('obj_id', item, 'cam_R_m2c', ARRAY(SELECT unnest(pose[1:3][1:3])),
	'cam_t_m2c', ARRAY(SELECT 1000 * unnest(pose[1:3][4:4]))))) FROM truths" >"$set/test/000007/scene_gt.json"
chmod -R a+rX "$work"

report=$(psql -XAt -v dir="$set" -v csv="$work/results.csv" -f eval/bop.sql 2>&1)
like "$report" '70% or more\|3\|3\|100\.0.1\|3\|3\|0\.00' 'the script counts three right rows and no others'
like "$(head -2 "$work/results.csv" | paste -sd ' ')" '^scene_id,im_id,obj_id,score,R,t,time 7,4,[123],[0-9.]+,([-0-9.e]+ ){8}[-0-9.e]+,([-0-9.e]+ ){2}[0-9]{3,4}\.[0-9]+,[0-9.]+$' \
	"and writes BOP's form"
sed -i 's/"obj_id": 1/"obj_id": x/g; s/"obj_id": 2/"obj_id": 1/g; s/"obj_id": 3/"obj_id": 2/g; s/"obj_id": x/"obj_id": 3/g' "$set/test/000007/scene_gt.json"
like "$(psql -XAt -v dir="$set" -v csv="$work/results.csv" -f eval/bop.sql 2>&1)" '70% or more\|3\|0\|0\.0' 'with other labels it counts none'
finish
