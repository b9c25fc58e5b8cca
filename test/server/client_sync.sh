#!/usr/bin/env bash
# Rows follow their files.
. test/server/client.bash

# Prints the line of the summary that counts them.
synced() {
	pgshape load "$@" 2>&1 | grep ' moved, ' || :
}

state() {
	rows "SELECT id, path || CASE WHEN missing IS NULL THEN '' ELSE '?' END FROM ${1:-meshes} ORDER BY id"
}

tetrahedron lib/gears/a.obj 1 && tetrahedron lib/gears/b.obj 2 && tetrahedron lib/nuts/c.obj 3
pgshape load lib --labels -j 1 -q
sql "ALTER TABLE meshes ADD price int, ADD slash int, ADD new_path int, ADD new_label int, ADD state int;
	UPDATE meshes SET price = 10 * id; UPDATE meshes SET label = 'mine' WHERE id = 2"

mv lib/gears lib/cogs && mv lib/cogs/a.obj lib/cogs/z.obj
is "$(pgshape load lib)" $'0 loaded, 3 unchanged, 0 failed\n2 moved, 0 back, 0 missing, 0 pruned' 'moved files are not sent again'
is "$(rows 'SELECT id, path, label, price FROM meshes ORDER BY id')" '1|cogs/z.obj|cogs|10 2|cogs/b.obj|mine|20 3|nuts/c.obj|nuts|30' \
	"they keep their rows, and a label follows unless it is the user's"

mv lib/cogs/b.obj b.obj
is "$(synced lib) $(state)" '0 moved, 0 back, 1 missing, 0 pruned 1|cogs/z.obj 2|cogs/b.obj? 3|nuts/c.obj' 'a deleted file is marked'
is "$(rows "SELECT id FROM catalog_search('meshes', 1::bigint)")" 3 'and leaves the results'
cp b.obj lib/cogs
is "$(synced lib) $(state)" '0 moved, 1 back, 0 missing, 0 pruned 1|cogs/z.obj 2|cogs/b.obj 3|nuts/c.obj' 'it comes back'
rm lib/cogs/b.obj && pgshape load lib -q && cp b.obj lib/nuts/later.obj
is "$(synced lib) $(state)" '1 moved, 1 back, 0 missing, 0 pruned 1|cogs/z.obj 2|nuts/later.obj 3|nuts/c.obj' 'also in another place'

rm lib/nuts/later.obj
is "$(synced lib --prune --exclude nuts)$(synced lib --prune --include 'z*')$(synced lib/cogs lib/nuts/c.obj --prune)" '' \
	'what was not looked at is not missing'
echo junk >lib/broken.zip
like "$(client load lib --prune) $(state)" 'nothing was pruned.*status 1.* 2\|nuts/later.obj\? ' 'an incomplete listing prunes nothing'
rm lib/broken.zip && ln -s nowhere lib/unreadable.obj
like "$(client load lib --prune)" 'nothing was pruned.*status 1' 'nor does a new file that cannot be read'
rm lib/unreadable.obj
is "$(synced lib --prune) $(state)" '0 moved, 0 back, 0 missing, 2 pruned 1|cogs/z.obj 3|nuts/c.obj' '--prune'

mv lib mounted && mkdir lib
like "$(client load lib --prune) $(state)" 'found no mesh files.*status 1\) 1\|cogs/z.obj 3\|nuts/c.obj$' 'an empty folder changes nothing'
rmdir lib && mv mounted lib && mv lib/nuts mounted && mkdir lib/nuts && touch lib/nuts/.keep
like "$(pgshape load lib --prune) $(state)" '0 pruned.*may be unmounted.* 3\|nuts/c.obj\?$' 'an empty subfolder is not pruned'
rm -r lib/nuts && ln -s ../unplugged lib/nuts
like "$(synced lib --prune)" '1 missing, 0 pruned' 'nor is a dead link to one'
rm lib/nuts && mv mounted lib/nuts && pgshape load lib -q

tetrahedron lib/nuts/c.obj 4 && tetrahedron lib/nuts/d.obj 5
pgshape load lib/nuts/c.obj -q && pgshape load lib/nuts -q
is "$(volumes meshes) $(rows 'SELECT DISTINCT folder FROM meshes')" "cogs/z.obj|1 nuts/c.obj|4 nuts/d.obj|5 $(realpath lib)" \
	'a file or a folder within a loaded one has the same rows'
mv lib/nuts/d.obj lib/nuts/e.obj
is "$(synced lib/nuts/e.obj)" '1 moved, 0 back, 0 missing, 0 pruned' 'a moved file that is named by itself'
pgshape load lib/nuts/c.obj -t inside -q
is "$(client load lib -t inside -j 1) $(state inside)" '2 loaded, 1 unchanged, 0 failed 1|nuts/c.obj 2|cogs/z.obj 3|nuts/e.obj' 'the inner one first'
is "$(client load lib/nuts/c.obj lib lib/cogs -t together)" '3 loaded, 0 unchanged, 0 failed' 'both at once'
sql "INSERT INTO together (folder, path) VALUES ('$(realpath lib/cogs)', 'z.obj')"
is "$(client load lib/cogs -t together) $(client load lib -t together) $(sql 'SELECT count(mesh) FROM together')" \
	'1 loaded, 0 unchanged, 0 failed 0 loaded, 3 unchanged, 0 failed 4' 'two rows that a file already has both stay'

mv lib library
is "$(client load library) $(rows 'SELECT folder, sum(price) FROM meshes GROUP BY 1')" "0 loaded, 3 unchanged, 0 failed $(realpath library)|40" \
	'the whole folder is renamed'
cp -a library copy
like "$(client load copy)" '^3 loaded' 'a copy takes no row'
cp -r library theirs && rm -r library
like "$(client load theirs)" '^3 loaded' 'nor do equal files that are not the same ones'

for name in x/1 x/2 y/1 y/2; do tetrahedron twins/$name.obj 1; done
pgshape load twins -t twins -j 1 -q
mkdir twins/new && mv twins/{x,y} twins/new && mv twins/new/x/1.obj twins/new/x/0.obj
pgshape load twins -t twins -q
is "$(state twins)" '1|new/x/0.obj 2|new/x/2.obj 3|new/y/1.obj 4|new/y/2.obj' 'identical files each keep their own row'

tetrahedron odd/$'caf\xe9'.obj 1 && tetrahedron kit/a.obj 2 && tetrahedron kit/b.obj 3
zip -qj odd/kit.zip kit/*
pgshape load odd -t odd -j 1 -q
is "$(synced odd -t odd --prune --exclude $'caf\xe9*')" '' 'a name that is not UTF-8, and is left out'
mv odd/kit.zip odd/set.zip && zip -qd odd/set.zip b.obj && mv odd/$'caf\xe9'.obj odd/cafe.obj
pgshape load odd -t odd -q
is "$(state odd)" '1|cafe.obj 2|set.zip/a.obj 3|kit.zip/b.obj?' 'it moves, and so do the members of a ZIP file'
zip -qj odd/set.zip kit/b.obj && zip -qd odd/set.zip a.obj && pgshape load odd -t odd -q
is "$(state odd)" '1|cafe.obj 2|set.zip/a.obj? 3|set.zip/b.obj' 'a member goes, and one comes back'

mkdir odd/.old && zip -qj odd/.old/kit.zip kit/a.obj && pgshape load odd/.old/kit.zip -t hidden -q
pgshape load odd -t hidden --prune -q
is "$(rows "SELECT path FROM hidden WHERE folder LIKE '%.zip' AND missing IS NULL")" a.obj \
	'a ZIP file in a hidden folder was not looked for, so its rows stay'

tetrahedron odd/$'th\xe9'.obj 4 && pgshape load odd -t odd --prune -q
before=$(state odd)
mv odd $'\xe9trange' && pgshape load $'\xe9trange' -t odd -q
is "$(state odd)" "$before" 'a renamed library takes along members of ZIP files, and names that are not UTF-8'
cp -a $'\xe9trange' odd
like "$(client load odd -t odd)" '^3 loaded' 'a copy takes no row of a folder with such a name'

frame rig/left/1.pgm 1000 && frame rig/left/2.pgm 1100 && frame rig/right/1.pgm 2000
pgshape load rig/left -k depth -o fx=100 -q && pgshape load rig/right -k depth -o fx=200 -q
frame rig/right/2.pgm 3000 && rm rig/left/2.pgm && pgshape load rig -k depth -q
is "$(rows 'SELECT path, (depth_camera(depth)).fx FROM depth_images WHERE missing IS NULL ORDER BY 1')" \
	'left/1.pgm|100 right/1.pgm|200 right/2.pgm|200' 'subfolders keep their own options'

labels() {
	pgshape load deep -t deep -q "$@" && rows 'SELECT label FROM deep ORDER BY path'
}
tetrahedron deep/iso/screws/m3/train/a.obj 1 && tetrahedron deep/misc/b.obj 2
is "$(labels --label-depth 2), $(labels --label-depth -1)" 'screws misc, m3 misc' '--label-depth'
tetrahedron deep/iso/nuts/m4/c.obj 3
is "$(labels), $(labels --labels)" 'm4 m3 misc, m4 m3 misc' 'the table remembers it'
like "$(client load deep --label-depth 0)" 'status 2' 'there is no depth 0'

# The load is killed while its transaction has moved one row, and waits to mark another.
mv twins/new/x/0.obj twins/0.obj && rm twins/new/y/2.obj
before=$(state twins)
open_session
ask 'BEGIN; SELECT FROM twins WHERE id = 4 FOR UPDATE'
pgshape load twins -t twins -q &
wait_for "SELECT count(*) > 0 FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'transactionid'"
kill -KILL $!
ask COMMIT
close_session 2>/dev/null
is "$(state twins)" "$before" 'a killed load leaves no half of its changes'
is "$(synced twins -t twins) $(state twins)" '1 moved, 0 back, 1 missing, 0 pruned 1|0.obj 2|new/x/2.obj 3|new/y/1.obj 4|new/y/2.obj?' \
	'and the next makes them'
finish
