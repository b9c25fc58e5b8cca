#!/usr/bin/env bash
# What "make browse" runs.
. test/server/client.bash

export PGSHAPE_HOME=$work
unset DISPLAY WAYLAND_DISPLAY

# Starts it, and waits for the load's summary.
browse() {
	rm -f printed && mkfifo printed
	PGSERVICE=absent "$project/scripts/browse" "it's here" >printed 2>stderr &
	browsing=$!
	exec {output}<printed
	read -r address <&"$output"
	summary=$(grep -m1 ' loaded, ' <&"$output")
}

stop() {
	kill "$browsing"
	wait "$browsing" || :
}

tetrahedron "it's here/a.obj" 1 && tetrahedron "it's here/b.obj" 2
browse
is "$summary $(curl -s --noproxy '*' "${address}api/count")" '2 loaded, 0 unchanged, 0 failed [{"count":2}]' 'the page shows the folder'
like "$("$project/scripts/browse" "it's here" 2>&1)" "already being browsed, at $address" 'a second run meanwhile points to it'
stop
is "$(find . -name postmaster.pid)$(curl -s --noproxy '*' "$address")" '' 'nothing runs afterwards'
browse
is "$summary" '0 loaded, 2 unchanged, 0 failed' 'the data is kept for the next run'
stop
like "$("$project/scripts/browse" absent 2>&1)" 'absent is not a folder.*make browse DIR=' 'no such folder'
finish
