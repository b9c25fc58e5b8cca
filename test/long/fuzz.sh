#!/usr/bin/env bash
# Each fuzz target, or those in FUZZ, for ten minutes of processor time, on all cores.
. "$(dirname "$0")/../server/lib.sh"

# libFuzzer's own limit goes by the clock, which a busy machine runs down with no work done.
fuzz() {
	local fuzzer used=0
	test/fuzz/run "$1" >"$work/$1.log" 2>&1 &
	fuzzer=$!
	while ((used < 600000)) && used=$(cpu_milliseconds $fuzzer 2>/dev/null); do
		sleep 1
	done
	kill -USR1 $fuzzer 2>/dev/null || :
	wait $fuzzer && ((used >= 600000)) && touch "$work/$1.passed"
}

passed() {
	[ -e "$work/$1.passed" ] || ! cat "$work/$1.log"
}

names=${FUZZ:-$(basename -s .c test/fuzz/*.c)}
make -s -j"$(nproc)" fuzz-programs
for name in $names; do
	(($(jobs -pr | wc -l) < $(nproc))) || wait -n || :
	fuzz "$name" &
done
wait
for name in $names; do
	ok "fuzzing $name" passed "$name"
	echo "# $(grep -a number_of_executed_units "$work/$name.log")"
done
finish
