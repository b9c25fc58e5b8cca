#!/usr/bin/env bash
# Loading again loses nothing, and a fault that is not a file's stops the load.
. test/server/client.bash

# All that a row has, but its error.
everything() {
	sql "SELECT md5(string_agg((to_jsonb(t) - 'error')::text, '' ORDER BY id)) FROM $1 t"
}

errors() {
	rows "SELECT path, error FROM $1 WHERE error IS NOT NULL ORDER BY path"
}

frame scans/a.pgm 1000
frame scans/b.pgm 500
pgshape load scans -k depth -t frames -o fx=525 -q
before=$(everything frames)
for option in format=pgn scale=0 scale=x pixel_size=1 mask_label=1 typo=1 format=npy width=7; do
	like "$(client load scans -t frames -o $option)" 'status 1' "-o $option stops the load"
done
is "$(everything frames)$(errors frames)" "$before" 'and changes nothing'
like "$(client load scans -k depth -t first -o fy=500)" 'need fx.*status 1' 'a first load is stopped too'
like "$(client load scans -k photo -o background=red)" 'background.*status 1' "a photo's option"

frame scans/a.pgm 2000
frame scans/c.pgm 250
printf 'abcd' >scans/stray.raw
like "$(pgshape load scans -t frames 2>&1)" '2 loaded, 1 unchanged, 1 failed.*remembers: fx=525' 'a file that lacks an option fails alone'
rm scans/stray.raw && sql 'DELETE FROM frames WHERE depth IS NULL'
is "$(cameras frames)" 'a.pgm|525|2 b.pgm|525|0.5 c.pgm|525|0.25' 'changed and new files get the options of before'
pgshape load scans -t frames -o scale=500 -q
is "$(cameras frames)" 'a.pgm|525|4 b.pgm|525|1 c.pgm|525|0.5' 'a further option keeps the others'

pg_dump -t frames -f frames.sql
sql 'DROP TABLE frames' && psql -Xq -o /dev/null -f frames.sql && sql 'ALTER TABLE frames RENAME TO renamed'
frame scans/d.pgm 125
like "$(client load scans -t renamed)" '^1 loaded, 3 unchanged' 'after a dump, a restore and a rename'
like "$(cameras renamed)" 'd.pgm\|525\|0.25$' 'the table still remembers'
pgshape load scans -t renamed -o fx= -o scale= -q
is "$(cameras renamed)" 'a.pgm||2 b.pgm||0.5 c.pgm||0.25 d.pgm||0.125' 'an empty value takes an option back'

frame rig/left1.pgm 1000 && frame rig/right1.pgm 1000 && frame rig/odd.pgm 1000
pgshape load rig -k depth -t rig --include 'left*' -o fx=100 -q
pgshape load rig/odd.pgm -t rig -o fx=300 -q
frame rig/left2.pgm 1000 && frame rig/odd.pgm 2000
like "$(pgshape load rig -t rig 2>&1)" 'new files are read with no options' 'a file that no options were given for is pointed out'
is "$(cameras rig)" 'left1.pgm|100|1 left2.pgm|100|1 odd.pgm|300|2 right1.pgm||1' 'options hold for the files that they were given for'
frame elsewhere/left3.pgm 1000
pgshape load elsewhere -t rig -q
like "$(cameras rig)" 'left3.pgm\|\|1' 'and not for another folder'

tetrahedron lib/tall/a.obj 1
tetrahedron disk/b.obj 2
ln -s ../disk/b.obj lib/b.obj
pgshape load lib --vectors --labels -q
before=$(everything meshes)
like "$(client load lib --unit furlong)" 'furlong.*status 1' 'a wrong unit stops the load'
like "$(client load lib -o tolerance=-1)" 'tolerance.*status 1' 'and a wrong tolerance'
mv disk away
printf 'v 0 0 0\nv 2 0 0\nv 0 3 0\nf 1 3' >lib/tall/a.obj
like "$(pgshape load lib 2>&1)" '0 loaded, 0 unchanged, 2 failed.*2 of the failed kept' 'a dangling link and a half-written file fail'
is "$(everything meshes)" "$before" 'and keep their values and vectors'
like "$(errors meshes)" '^b.obj.could not read.* tall/a.obj.+' 'with their errors'
like "$(client load lib)" ' 2 failed' 'each load tells that they are out of date'
mv away disk
tetrahedron lib/tall/a.obj 3
tetrahedron lib/flat/c.obj 4
like "$(client load lib)" '^2 loaded, 1 unchanged, 0 failed, 2 embedded' 'they recover'
is "$(rows "SELECT label, mesh_volume(mesh)::int, vec::text = embed(mesh)::text, error FROM meshes ORDER BY path")" \
	'|2|t| flat|4|t| tall|3|t|' 'with vectors and labels, unasked'

sql "UPDATE meshes SET label = 'mine' WHERE label = 'flat'"
tetrahedron same-size.obj 5
touch -r lib/flat/c.obj same-size.obj && cp -p same-size.obj lib/flat/c.obj
pgshape load lib -q
is "$(rows "SELECT label, mesh_volume(mesh)::int FROM meshes WHERE path ~ 'flat'")" 'mine|5' \
	'a change is seen under the same size and time, and a corrected label stays'

# The trigger stands in for a reader or an encoder that fails in the given way.
sql "CREATE FUNCTION misbehave() RETURNS trigger LANGUAGE plpgsql AS \$\$ BEGIN
	IF TG_ARGV[0] = 'skip' THEN RETURN NULL; END IF;
	RAISE 'made to fail' USING ERRCODE = TG_ARGV[0]; END \$\$"
failing() {
	sql "CREATE OR REPLACE TRIGGER misbehave BEFORE UPDATE OF $1 ON meshes FOR EACH ROW
		WHEN (NEW.$1 IS NOT NULL) EXECUTE FUNCTION misbehave('$2')"
}
before=$(everything meshes)
tetrahedron lib/tall/a.obj 6
failing vec 22000
like "$(client load lib)" '^0 loaded, 2 unchanged, 1 failed' 'a new value that cannot be embedded'
failing mesh 57014
like "$(PGOPTIONS='-c statement_timeout=1h' client load lib)" ' 1 failed' 'a timeout costs one file'
like "$(client load lib)" 'tall/a.obj: made to fail.*status 1' 'a cancel stops the load'
failing mesh 53100
like "$(client load lib)" 'status 1' 'and a full disk'
failing mesh skip
like "$(client load lib)" 'kept its row from being stored.*status 1' 'and a trigger that drops the row'
sql 'DROP TRIGGER misbehave ON meshes'
open_session
ask "BEGIN; SELECT FROM meshes FOR UPDATE" >/dev/null
like "$(PGOPTIONS='-c statement_timeout=2s' client load lib)" 'timeout.*status 1' 'and a lock that is not given up'
ask COMMIT
close_session
is "$(everything meshes)" "$before" 'none of which loses a value or a vector'
like "$(client load lib)" '^1 loaded, 2 unchanged, 0 failed' 'the next load catches up'

tetrahedron lib/tall/new.obj 7
failing vec 53200
like "$(client load lib)" '^1 loaded, 3 unchanged, 1 failed, 0 embedded' 'a new file is stored even without its vector'
sql 'DROP TRIGGER misbehave ON meshes'
like "$(client load lib)" '^0 loaded, 4 unchanged, 0 failed, 1 embedded' 'which the next load makes, if memory was short'

add_small_encoder
pgshape load lib --encoder small -q
tetrahedron more/d.obj 8
pgshape load more -q
is "$(sql "SELECT count(*) FROM meshes WHERE vec::text = embed(mesh, 'small')::text")" 5 'the encoder is remembered, in another folder too'
add_small_encoder 8
like "$(client load lib)" ' 4 embedded' 'an encoder that was replaced is noticed'
sql 'DELETE FROM shape_encoders'
before=$(everything meshes)
tetrahedron lib/tall/a.obj 9
like "$(client load lib)" 'small.*status 1' 'one that is gone stops the load'
is "$(everything meshes)" "$before" 'and the value stays with its vector'

start_server lame
PGHOST=$work/lame
sql 'CREATE EXTENSION pgshape'
mkdir scenes && cp "$project"/test/meshes/3mf_inch.3mf scenes/a.3mf
pgshape load scenes --vectors -q
before=$(everything meshes)
cp "$project"/test/meshes/3mf_components.3mf scenes/a.3mf
find "$work/lame/root" -name pgshape_importer -delete
like "$(client load scenes)" 'could not start the importer.*status 1' 'a missing importer stops the load'
is "$(everything meshes)" "$before" 'and costs nothing'
finish
