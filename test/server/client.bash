# shellcheck shell=bash
# What the tests of the pgshape program share.
. test/server/lib.sh
cd "$work"

# Prints the program's summary or its last message, and its exit status unless that is 0.
client() {
	local output status=0
	output=$(pgshape "$@" 2>stderr) || status=$?
	[ $status = 0 ] && echo "${output%%$'\n'*}" || echo "$(<stderr) (status $status)"
}

save() {
	mkdir -p "$(dirname "$1")"
	sql "SELECT encode($2, 'base64')" | base64 -d >"$1"
}

files_in() {
	(cd "$1" && find . -type f | LC_ALL=C sort | paste -sd ' ')
}

# tetrahedron FILE HEIGHT writes an OBJ file of a solid whose volume is its height.
tetrahedron() {
	mkdir -p "$(dirname "$1")"
	printf '%s\n' 'v 0 0 0' 'v 2 0 0' 'v 0 3 0' "v 0 0 $2" 'f 1 3 2' 'f 1 2 4' 'f 2 3 4' 'f 1 4 3' >"$1"
}

# frame FILE FIRST writes a depth image of 2 x 2 pixels, of which the first has that many units.
frame() {
	mkdir -p "$(dirname "$1")"
	echo "P2 2 2 65535 $2 2000 3000 4000" >"$1"
}

# rows QUERY prints them on one line.
rows() {
	sql "$1" | paste -sd ' '
}

# volumes TABLE
volumes() {
	rows "SELECT path, round(mesh_volume(mesh)) FROM $1 ORDER BY path"
}

# cameras TABLE prints each row's focal length and first distance.
cameras() {
	rows "SELECT path, (depth_camera(depth)).fx, (depth_to_array(depth))[1][1] FROM $1 ORDER BY path"
}

add_small_encoder() {
	sql "INSERT INTO shape_encoders (name, encoder)
		SELECT 'small', train_encoder(generate_mesh(n + ${1:-0}), encoder_options(words => 4, views => 4))
		FROM generate_series(1, 8) n ON CONFLICT (name) DO UPDATE SET encoder = excluded.encoder"
}

# make_parts fills lib/ with a few shapes: a copy, a mirror image, an edit, a pair and a bad file.
make_parts() {
	local family
	for family in chair hand table; do
		save "lib/things/$family.stl" "mesh_write(generate_mesh(1, '$family'), 'stl')"
	done
	save 'lib/copies/<img src=x onerror=alert(1)>.stl' \
		"mesh_write(mesh_transform(generate_mesh(1, 'chair'), '{{0,0,1,5},{1,0,0,0},{0,1,0,0},{0,0,0,1}}'), 'stl')"
	save 'lib/=1+1, "é".stl' "mesh_write(mesh_transform(generate_mesh(1, 'hand'), '{{-1,0,0},{0,1,0},{0,0,1}}'), 'stl')"
	mkdir lib/blocks
	block 0 60 40 20 >lib/blocks/plain.obj
	{ block 0 60 40 20 && block 60.5 4 4 4; } >lib/blocks/studded.obj
	echo 'solid <b>' >'lib/<b>bad.stl'
}

# block X LENGTH WIDTH HEIGHT prints a box that starts at X, as a part of an OBJ file.
block() {
	awk -v x="$1" -v l="$2" -v w="$3" -v h="$4" \
		'BEGIN { for (i = 0; i < 8; i++) print "v", x + l * int(i / 4), w * (int(i / 2) % 2), h * (i % 2) }'
	printf 'f %s\n' '-8 -7 -5 -6' '-4 -2 -1 -3' '-8 -4 -3 -7' '-6 -5 -1 -2' '-8 -6 -2 -4' '-7 -3 -1 -5'
}

id_of() {
	sql "SELECT id FROM meshes WHERE path ~ '$1'"
}

# start_page [OPTION...] starts pgshape serve, and sets $address and its process, $page.
start_page() {
	rm -f printed && mkfifo printed
	pgshape serve --quiet "$@" >printed &
	# shellcheck disable=SC2034
	page=$! address=$(head -1 printed)
}

# Debian's own, which sees Debian's modules.
python() {
	/usr/bin/python3 -B "$@"
}
