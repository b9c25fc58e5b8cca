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

for script in coil table_scenes tuw_objects load; do
	like "$(psql -X -f "eval/$script.sql" 2>&1)" 'ERROR: +no folder given' "$script.sql asks for its folder"
done
finish
