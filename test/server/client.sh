#!/usr/bin/env bash
# The pgshape program.
. test/server/client.bash

mkdir -p lib/{boxes/train,"it's \$1; --",.hidden}
cp "$project"/test/meshes/*.{stl,3mf} lib/boxes/train
cp "$project"/test/meshes/off_control.off lib/$'caf\xe9.OFF'
cp "$project"/test/meshes/obj_bom.obj lib/.hidden
cp "$project"/test/meshes/obj_bom.obj "lib/it's \$1; --/misnamed é.stl"
echo '#VRML V2.0 utf8' >lib/boxes/part.wrl
touch lib/empty.ply lib/notes.txt
ln -s nowhere lib/dangling.obj
ln -s .. lib/boxes/loop
mkfifo lib/pipe.stl

is "$(client load lib --labels -j 3)" '12 loaded, 0 unchanged, 3 failed, 1 of other kinds ignored' 'load'
is "$(sql "SELECT label, count(mesh) FROM meshes GROUP BY 1 ORDER BY 1")" \
	$'boxes|10\nit\'s $1; --|1\n|1' 'labels come from folders'
like "$(sql "SELECT path, error FROM meshes WHERE mesh IS NULL ORDER BY 1")" \
	'part.wrl.VRML files.*dangling.obj.could not read.*empty.ply.mesh file is empty' 'failures are rows'
is "$(sql "SELECT path FROM meshes WHERE path ~ 'caf'")" 'caf\xe9.OFF' 'a name that is not UTF-8'

rm lib/dangling.obj
like "$(client load lib --labels)" '^0 loaded, 14 unchanged, 0 failed' 'nothing has changed'
like "$(client load lib --retry)" '^0 loaded, 12 unchanged, 2 failed' '--retry'
touch -d yesterday lib/boxes/train/*
cp "$project"/test/meshes/ply_tristrips.ply lib/empty.ply
sql "DELETE FROM meshes WHERE path ~ 'inch'"
like "$(client load lib/)" '^2 loaded, 12 unchanged, 0 failed' 'only new content and missing rows are sent'
is "$(sql "SELECT count(mesh), count(label) FROM meshes")" '13|12' 'a load without --labels keeps them, and labels a new row'
like "$(client load lib --force)" '^13 loaded, 0 unchanged, 1 failed' '--force'

cp "$project"/test/meshes/obj_mixed.obj lib/point.obj
pgshape load lib --quiet
# Only a forged value has no area.
sql "UPDATE meshes SET mesh = replace(mesh_from_arrays('{{0,0,0},{1,0,0},{0,1,0}}', '{{1,2,3}}')::text,
	'0000803f', '00000000')::mesh WHERE path = 'point.obj'"
add_small_encoder
like "$(client load lib --encoder small)" '^0 loaded, 15 unchanged, 1 failed, 13 embedded' \
	'vectors are added without sending the files again'
is "$(sql "SELECT count(*) FROM meshes WHERE vec::text = embed(mesh, 'small')::text AND path <> 'point.obj'")" \
	13 'they are those of embed'
is "$(sql "SELECT mesh IS NOT NULL, error IS NOT NULL FROM meshes WHERE path = 'point.obj'")" 't|t' \
	'a mesh that cannot be embedded is kept, with the error'
like "$(client load lib --encoder small)" ' 0 failed, 0 embedded' 'vectors are made once'
like "$(client load lib --encoder absent)" 'absent.*status 1' 'an unknown encoder stops the load'
mkdir one && cp lib/point.obj one/box.obj
pgshape load one --table built_in --vectors --quiet
is "$(sql 'SELECT vec::text = embed(mesh)::text FROM built_in')" t '--vectors uses the built-in encoder'

save scans/a/1.png "depth_write(depth_from_array('{{1,2},{3,4}}'), 'png')"
echo junk >scans/2.png
like "$(client load scans --kind depth --option scale=500)" '^1 loaded, 0 unchanged, 1 failed' 'depth images'
is "$(sql 'SELECT depth_to_array(depth) FROM depth_images WHERE error IS NULL')" '{{2,4},{6,8}}' '--option'
like "$(client load scans --kind depth -o scale=5OO)" 'invalid input syntax.*status 1' 'a mistyped option stops the load'
is "$(sql 'SELECT count(depth) FROM depth_images')" 1 'and costs no value'
like "$(client load scans --kind depth -o scale=250)" '^1 loaded' 'other options count as a change'
like "$(client load scans --kind depth -o "x\"=');--")" 'does not exist.*status 1' 'options stay text'
like "$(client load scans -k photo -t 'public."My Photos"')" '^1 loaded, 0 unchanged, 1 failed' 'photos'
like "$(client load scans)" 'no mesh files.*--kind' 'the wrong kind'
like "$(client load lib -t 'a; DROP TABLE meshes')" 'not a valid identifier' 'table names stay text'
like "$(client load absent)" 'could not open folder' 'no folder'
like "$(client load lib -d template1)" 'CREATE EXTENSION' 'no extension'
like "$(client load lib -h "$work")" 'connection to server.*status 1' 'no server'
like "$(client load lib --thumbnails)" 'status 2' 'an option of the other command'
like "$(env -u PGHOST -u PGUSER -u PGDATABASE pgshape load lib -w -U postgres -p 5432 \
	-d "host=$PGHOST dbname=$PGDATABASE")" '^0 loaded' "psql's connection flags"
like "$(script -qec 'pgshape load lib -t shown' /dev/null)" '#{30}\] 15/15' 'a terminal gets a progress bar'

sql "TRUNCATE shown;
	CREATE FUNCTION drop_connection() RETURNS trigger LANGUAGE plpgsql AS
	'BEGIN PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(100); END';
	CREATE TRIGGER cut BEFORE INSERT ON shown FOR EACH ROW WHEN (NEW.path ~ 'uppercase')
	EXECUTE FUNCTION drop_connection()"
like "$(client load lib -t shown -j 1)" 'goes on from there.*status 1' 'a lost connection stops the load'
sql 'DROP TRIGGER cut ON shown'
like "$(client load lib -t shown)" '^6 loaded, 9 unchanged' 'and it resumes'

is "$(client export out/new --format obj --where "path ~ 'inch|misnamed'")" \
	'2 written, 0 already there, 0 failed' 'export'
is "$(files_in out/new)" "./boxes/train/3mf_inch.obj ./it's \$1; --/misnamed é.obj" 'names follow the paths'
like "$(client load out/new -t again)" '^2 loaded' 'exported files load'
like "$(client export out/new --format obj --where "path ~ 'inch'")" '^0 written, 1 already' 'no overwriting'
like "$(client export out/pictures --thumbnails --size 32 --name id --where "path ~ 'inch'")" '^1 written' 'thumbnails'
is "$(head -c 4 out/pictures/*.png | tail -c 3)" PNG 'they are PNG files'
like "$(client export out/pictures --thumbnails --format obj)" 'no --format.*status 2' 'thumbnails have one format'
like "$(client export out/pictures --thumbnails --kind photo)" 'status 2' 'photos have no thumbnails'
mkdir out/killed
like "$(sh -c 'touch out/killed/.pgshape-$$ && exec pgshape export out/killed -t again --name id')" '^2 written' \
	'what a killed export left is not in the way'

tetrahedron twins/part.obj 1
tetrahedron "twins/part (2).obj" 2
save twins/part.stl "mesh_write(mesh_transform(mesh_read('$(<twins/part.obj)'), '{{3,0,0},{0,1,0},{0,0,1}}'), 'stl')"
tetrahedron other/part.obj 4
pgshape load twins -t twins -q && pgshape load other -t twins -q
pgshape export out/twins -t twins -q
pgshape load out/twins -t back -q
is "$(volumes back)" 'part (2).stl|2 part.obj (2).stl|4 part.obj.stl|1 part.stl|3' 'part.obj is not taken for part.stl'
pgshape export out/one -t twins --where "path = 'part.obj' AND folder ~ 'twins'" -q
is "$(files_in out/one)" ./part.obj.stl 'nor if it is exported alone'
pgshape export out/numbered -t twins --name label -q
is "$(files_in out/numbered)" './_ (2).stl ./_ (3).stl ./_ (4).stl ./_.stl' 'rows of one name are numbered'
tetrahedron twins/part.obj 5
pgshape load twins -t twins -q
like "$(pgshape export out/twins -t twins)" '1 of those already there differ' 'export tells of files that are out of date'
like "$(client export out/depth -t depth_images)" '^1 written' 'a table tells its kind'
like "$(pgshape load twins -t twins 2>&1 >/dev/full || echo "status $?")" 'could not write.*status 1' 'a summary that is lost'

mkdir -p yard/in yard/outside
ln -s ../outside yard/in/link
ln -s ../outside/target yard/in/file.stl
sql "CREATE TABLE odd AS SELECT path, generate_mesh(1, 'box') AS mesh
	FROM unnest(ARRAY['../up', '/top', 'a/../../b', '..\\c', 'link/x', 'file', 'd.obj', 'd.stl', '', NULL]) path"
like "$(client export yard/in -t odd --force)" 'could not write "link/x.stl".*status 1' 'a link is not followed'
is "$(files_in yard)" "$(printf './in/%s.stl\n' '_ (2)' _./c _./up _ a/_./_./b d.obj d file top | paste -sd ' ')" \
	'no name leaves the folder, and none is used twice'
finish
