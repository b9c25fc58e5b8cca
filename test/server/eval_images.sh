#!/usr/bin/env bash
# The evaluations of photos and of a sensor's images, on tiny generated folders.
. "$(dirname "$0")/lib.sh"

# write_files QUERY takes rows of a path below $work and its bytes.
write_files() {
	sql "SELECT path, translate(encode(data, 'base64'), E'\\n', '') FROM ($1) files (path, data)" |
		while IFS='|' read -r path data; do
			mkdir -p "$work/${path%/*}"
			base64 -d <<<"$data" >"$work/$path"
		done
	chmod -R a+rX "$work"
}

# evaluate SCRIPT [PSQL OPTION...] runs it on the folder of the same name.
evaluate() {
	psql -XAt -v dir="$work/$1" "${@:2}" -f "eval/$1.sql" 2>&1
}

families="unnest('{box,torus,chair}'::text[]) WITH ORDINALITY f (family, number)"
write_files "SELECT format('coil/obj%s__%s.png', number, 5 * (view - 1)), thumbnail(depth, 48)
	FROM $families, render_views(generate_mesh(1, family), 72, 48, layout => 'ring')"
like "$(evaluate coil)" '^3\|30\|30.*euclidean\|BPN\|.*(9.|100)\..$' 'COIL, from its own flat folder'

write_files "SELECT format('tuw_objects/%s/%s/%s.png', CASE WHEN view % 3 = 0 THEN 'test' ELSE 'train' END, family, view),
		depth_write(depth_from_array(depth_to_array(depth)), 'png')
	FROM $families, render_views(generate_mesh(1, family), 6, 96)
	UNION ALL SELECT 'tuw_objects/train/' || stray, 'x' FROM unnest('{README,box/._1.png,box/notes.txt}'::text[]) stray"
like "$(evaluate tuw_objects -v options='{"words": 4, "views": 8}')" $'\n6\\|[0-9.]+$' 'scans, among other files'

# A block on a floor, and the image that labels it.
write_files "SELECT 'table_scenes/block.' || kind || '.png', depth_write(depth_from_array(array_agg(pixels ORDER BY y)), 'png')
	FROM (SELECT kind, y, array_agg(CASE WHEN x / 30 = 2 AND y / 30 = 2 THEN block ELSE ground END ORDER BY x)
		FROM (VALUES ('depth', 0.9, 1), ('objects', 0.257, 0)) kinds (kind, block, ground),
			generate_series(0, 149) y, generate_series(0, 149) x GROUP BY kind, y) rows (kind, y, pixels)
	GROUP BY kind"
like "$(evaluate table_scenes)" 'all\|1\|1\|(1\.000|0\.9)' 'objects on a table'

# Three shapes in a simulated frame, in the BOP layout.
sql "CREATE TABLE things AS
	SELECT number, mesh_with_unit(mesh_transform(generate_mesh(1, family), '{80,0,0, 0,80,0, 0,0,80}'), 'mm') AS mesh
	FROM unnest('{mug,car,quadruped}'::text[]) WITH ORDINALITY f (family, number);
	CREATE TABLE scene AS
	SELECT meshes, options, simulate_frame(meshes, 1, options) AS frame
	FROM (SELECT array_agg(mesh ORDER BY number) FROM things) catalog (meshes),
		CAST('{\"objects\": 3, \"clutter\": 0, \"width\": 320, \"height\": 240}' AS jsonb) options;
	CREATE TABLE truths AS
	SELECT row_number() OVER () - 1 AS n, item, visible,
		depth_from_array((SELECT array_agg(line ORDER BY y) FROM (
			SELECT y, array_agg(coalesce(sign(z[y - box[2]][x - box[1]]), 0) ORDER BY x) AS line
			FROM depth_to_array(crop) z, generate_series(1, 240) y, generate_series(1, 320) x GROUP BY y) lines)) AS mask
	FROM scene, simulate_objects(meshes, 1, options)"
write_files "SELECT format('crops/set/models/obj_00000%s.ply', number), mesh_write(mesh, 'ply') FROM things
	UNION ALL SELECT 'crops/set/test/000001/' || name, data FROM (
		SELECT 'depth/000000.png', depth_write(frame, 'png') FROM scene
		UNION ALL SELECT format('mask_visib/000000_00000%s.png', n), depth_write(mask, 'png') FROM truths
		UNION ALL SELECT name || '.json', convert_to(jsonb_build_object('0', value)::text, 'UTF8') FROM (
			SELECT 'scene_camera', '{\"cam_K\": [600, 0, 159.5, 0, 600, 119.5, 0, 0, 1], \"depth_scale\": 1}'::jsonb
			UNION ALL SELECT 'scene_gt', jsonb_agg(jsonb_build_object('obj_id', item) ORDER BY n) FROM truths
			UNION ALL SELECT 'scene_gt_info', jsonb_agg(jsonb_build_object('visib_fract', visible) ORDER BY n) FROM truths
		) tables (name, value)) scene (name, data)"
like "$(evaluate crops -v options='{"words": 4, "views": 8}')" \
	'true mask\|set\|3\|3\|0.*wider\|set\|3\|3\|0.*box\|set\|3\|3\|0.*noise\|set\|20\|[0-2]'$'\n' 'crops, in the BOP layout'

for script in coil crops table_scenes tuw_objects load; do
	like "$(psql -X -f "eval/$script.sql" 2>&1)" 'ERROR: +no folder given' "$script.sql asks for its folder"
done
finish
