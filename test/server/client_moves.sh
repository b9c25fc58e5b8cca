#!/usr/bin/env bash
# However files are moved, swapped, deleted and brought back between loads, each keeps its one row.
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
	n=$((RANDOM % files + 1)) m=$((RANDOM % files + 1))
	if [[ $n != "$m" && ${place[n]} && ${place[m]} ]]; then
		from=${place[n]} to=${place[m]} place[n]=$to place[m]=$from
		mv "lib/$from" bin/swapped && mv "lib/$to" "lib/$from" && mv bin/swapped "lib/$to"
	fi
	pgshape load lib -k depth -q &
	is "$(client load lib -k depth), $(rows "SELECT CASE WHEN missing IS NULL THEN path ELSE '' END FROM depth_images ORDER BY id")" \
		"0 loaded, $(find lib -type f | wc -l) unchanged, 0 failed, ${place[*]} z.pgm" "round $round, with two loads at once"
	wait $!
done

# after COMMANDS loads three files, runs the commands among them, and prints each row after the next load.
after() {
	rm -rf few && sql 'DROP TABLE IF EXISTS few'
	for n in 1 2 3; do frame few/$n.pgm "$n"000; done
	pgshape load few -k depth -t few -j 1 -q
	(cd few && eval "$1")
	pgshape load few -t few -j 1 -q --prune
	rows 'SELECT path, (depth_to_array(depth))[1][1] FROM few ORDER BY id'
}
is "$(after 'mv 3.pgm 4.pgm; mv 2.pgm 3.pgm; mv 1.pgm 2.pgm')" '2.pgm|1 3.pgm|2 4.pgm|3' 'renumbered files keep their rows'
is "$(after 'mv 3.pgm 4.pgm; mv 2.pgm 3.pgm; frame 2.pgm 9000')" '1.pgm|1 3.pgm|2 4.pgm|3 2.pgm|9' \
	'also where they make room for a new one'
is "$(after 'mv 2.pgm old.pgm; frame 2.pgm 9000')" '1.pgm|1 2.pgm|9 3.pgm|3 old.pgm|2' 'a revision keeps the row of its name'
is "$(after 'mv 3.pgm 2.pgm')" '1.pgm|1 2.pgm|3' 'also if it comes from another name'
is "$(after 'cp 3.pgm 2.pgm; mv 3.pgm 4.pgm; touch 1.pgm')" '1.pgm|1 2.pgm|3 4.pgm|3' 'whose own row can still move'
finish
