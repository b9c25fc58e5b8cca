#!/usr/bin/env bash
# However files are moved, deleted and brought back between loads, each keeps its one row.
. test/server/client.bash

RANDOM=2
files=12
declare -a place # by file; empty while it is in the bin

for ((n = 1; n <= files; n++)); do
	place[n]=a/$((100 + n)).pgm
	frame "lib/${place[n]}" $n
done
mkdir -p bin lib/{a/x,b}
frame lib/z.pgm 99
pgshape load lib -k depth -j 1 -q

folders=(a a/x b)
for round in $(seq 20); do
	for step in 1 2 3 4; do
		n=$((RANDOM % files + 1)) new=${folders[RANDOM % 3]}/$round-$step.pgm
		from=${place[n]:+lib/${place[n]}}
		((RANDOM % 3 > 0)) || [ -z "$from" ] || new=
		to=${new:+lib/$new}
		mv "${from:-bin/$n}" "${to:-bin/$n}"
		place[n]=$new
	done
	pgshape load lib -k depth -q &
	is "$(client load lib -k depth), $(rows "SELECT CASE WHEN missing IS NULL THEN path ELSE '' END FROM depth_images ORDER BY id")" \
		"0 loaded, $(find lib -type f | wc -l) unchanged, 0 failed, ${place[*]} z.pgm" "round $round, with two loads at once"
	wait $!
done
finish
