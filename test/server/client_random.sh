#!/usr/bin/env bash
# Whatever happens to the files between loads, a row holds the last good content that a load saw.
# Each file names itself, so that none looks like another that has moved.
. test/server/client.bash

RANDOM=1
declare -a on_disk in_table # heights by file; 0 for a bad file

change_file() {
	local n=$((RANDOM % 12 + 10)) height=$((RANDOM % 9 + 1))
	rm -f "lib/$n.obj"
	on_disk[n]=0
	case $((RANDOM % 6)) in
	0) printf 'v 0 0 0\nf 1 2' >"lib/$n.obj" ;;
	1) ln -s nowhere "lib/$n.obj" ;;
	2) unset 'on_disk[n]' ;;
	*) tetrahedron "lib/$n.obj" $height && echo "# $n" >>"lib/$n.obj" && on_disk[n]=$height ;;
	esac
}

tetrahedron lib/99.obj 1 && on_disk[99]=1
flags=(--quiet --retry --force --labels)
for round in $(seq 30); do
	for _ in 1 2 3 4 5; do change_file; done
	pgshape load lib -q -j $((RANDOM % 3 + 1)) "${flags[RANDOM % 4]}"
	for n in "${!on_disk[@]}"; do
		if ((on_disk[n] > 0)); then
			in_table[n]="$n.obj|${on_disk[n]}|f"
		else
			IFS='|' read -r _ kept _ <<<"${in_table[n]:-}"
			in_table[n]="$n.obj|$kept|t"
		fi
	done
	is "$(rows 'SELECT path, round(mesh_volume(mesh)), error IS NOT NULL FROM meshes ORDER BY path')" \
		"${in_table[*]}" "round $round"
done
finish
