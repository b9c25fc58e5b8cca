#!/usr/bin/env bash
# pgshape search, duplicates and diff.
. test/server/client.bash

# from_json EXPRESSION reads JSON as `it`, and prints the Python expression.
from_json() {
	python -c "import json, sys; it = json.load(sys.stdin); print($1)"
}

make_parts
like "$(client search lib/things/chair.stl)" 'no table meshes.*pgshape load.*status 1' 'before the first load'
like "$(pgshape diff lib/blocks/{plain,studded}.obj)" $'^relation +scale +largest.*\nedited +1 +4.5 ' 'diff needs no table'
pgshape load lib --labels -j 1 -q

like "$(pgshape search lib/things/table.stl --top 2)" \
	$'^id +distance +path +label +size_mm\n +[0-9]+ +[-0-9.e]+  things/table.stl +things +[0-9.]+ x [0-9.]+ x [0-9.]+\n[^\n]+$' 'a table'
for mode in shape size part; do
	is "$(pgshape search lib/blocks/plain.obj --mode $mode --top 3 --json | from_json '*[row["id"] for row in it]')" \
		"$(rows "SELECT id FROM catalog_search('meshes', mesh_read('$(<lib/blocks/plain.obj)'), 3, '$mode')")" "--mode $mode gives the rows of SQL"
done
is "$(pgshape search "$(id_of plain)" --mode part --json | from_json 'it[0]["path"], it[0]["overlap"] > 0.95, len(it[0]["transform"])')" \
	'blocks/studded.obj True 4' "by a row's id"
block 0 6 4 2 | gzip >small.obj.gz
is "$(pgshape search small.obj.gz --unit cm --mode size --json | from_json '[round(side) for side in it[0]["size_mm"]], it[0]["distance"] < 0.01')" \
	'[60, 40, 20] True' '--unit, and a packed file'
save scan.ply "cloud_write(mesh_sample(generate_mesh(1, 'table'), 20000), 'ply')"
like "$(pgshape search scan.ply --top 1 2>&1)" 'things/table.stl' 'a PLY file with no faces is a cloud'
save cut.ply "mesh_write(generate_mesh(1, 'chair'), 'ply')" && truncate -s -100 cut.ply
like "$(client search cut.ply)" 'cut.ply: .*truncated.*status 1' 'one that has lost some is not'
save view.pfm "depth_write((SELECT depth FROM render_views(generate_mesh(1, 'table'), 1)), 'pfm')"
is "$(pgshape search view.pfm --top 3 --json | from_json 'len(it)')" 3 'a depth image'
save view.npy "depth_write((SELECT depth FROM render_views(generate_mesh(1, 'table'), 1)), 'npy')"
like "$(client search view.npy -o fx=abc)" 'view.npy: .*"fx".*status 1' 'a bad option is named, though the file is no cloud either'

is "$(pgshape duplicates --json | from_json '*sorted(row["relation"] for row in it)')" 'mirrored same' 'duplicates'
like "$(pgshape duplicates --revisions)" 'blocks/plain.obj .* blocks/studded.obj +edited' '--revisions'
is "$(pgshape duplicates --csv | python -c 'import csv, sys; print(*sorted(row["original_path"] for row in csv.DictReader(sys.stdin)))')" \
	"'=1+1, \"é\".stl copies/<img src=x onerror=alert(1)>.stl" 'in CSV, a name is no formula'
is "$(pgshape diff "$(id_of plain)" lib/blocks/studded.obj --json | from_json 'it["relation"], round(it["added_area"]), "picture" in it')" \
	'edited 96 False' 'diff of a row and a file'

sql "SELECT catalog_create('mixed', '{\"unit\": \"cm\"}') \\g /dev/null
	INSERT INTO mixed (path, mesh) VALUES ('bare', generate_mesh(1)), ('stated', mesh_to_unit(mesh_with_unit(generate_mesh(1), 'cm'), 'in'));
	CREATE VIEW mixed_view AS TABLE mixed"
for table in mixed mixed_view; do
	is "$(pgshape diff 1 2 -t $table --json | from_json 'it["relation"]')" same "a row of $table that states no unit has the catalog's"
done

pgshape search lib/things/chair.stl --top 3 --html search.html -q
pgshape duplicates --html duplicates.html -q
pgshape diff lib/blocks/{plain,studded}.obj --html diff.html -q
is "$(grep -o 'src="data:image/png;base64,iVBOR' {search,duplicates,diff}.html | cut -d. -f1 | uniq -c | xargs)" '4 search 4 duplicates 1 diff' \
	'--html holds its pictures'
is "$(cat ./*.html | grep -c '&#60;img src=x') $(cat ./*.html | grep -c '<img src=x\|http\|<script')" '2 0' 'and names as text, and nothing from elsewhere'
sql "UPDATE meshes SET label = E'\\033[2J\\n' WHERE path ~ 'table'"
like "$(pgshape search lib/things/table.stl --top 1)" '\\x1b\[2J\\x0a' 'a label cannot steer the terminal'

sql "SELECT catalog_create('\"it''s @table@\"')" >/dev/null
is "$(pgshape duplicates -t "\"it's @table@\"") $(pgshape search lib/things/hand.stl -t "\"it's @table@\"" --json)" \
	'None were found. []' 'an empty catalog with an odd name'
like "$(client search absent/x.stl) $(client search x.stl)" 'absent/x.stl.*status 1.*x.stl.*status 1' 'no such file'
like "$(client search 999)" 'neither a file nor the id.*status 1' 'no such row'
like "$(client search 'lib/<b>bad.stl')" 'bad.stl: .*status 1' 'a bad file'
like "$(client search lib/things/hand.stl --mode colour)" 'mode.*status 1' 'a wrong mode'
like "$(client duplicates --html absent/page.html)" 'could not write.*status 1' 'a page that cannot be written'
for wrong in 'search' 'diff 1' 'duplicates 1' 'search 1 --json --csv' 'diff 1 2 --top 3' 'search 1 --top 0' 'serve --listen 65536'; do
	# shellcheck disable=SC2086
	like "$(client $wrong)" 'status 2' "pgshape $wrong"
done

open_session
ask 'BEGIN; LOCK meshes'
pgshape duplicates &
waiting="FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'relation'"
wait_for "SELECT count(*) = 1 $waiting"
kill $!
ok 'a signal cancels the statement' wait_for "SELECT count(*) = 0 $waiting"
close_session
finish
