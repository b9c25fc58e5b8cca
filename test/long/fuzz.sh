#!/usr/bin/env bash
# Each fuzz target, or those in FUZZ, for ten minutes.
. "$(dirname "$0")/../server/lib.sh"

make -s -j"$(nproc)" fuzz-programs
for name in ${FUZZ:-$(basename -s .c test/fuzz/*.c)}; do
	ok "fuzzing $name" eval "nice -n 19 test/fuzz/run $name -max_total_time=600 2>&1 | tee $work/log"
	echo "# $(grep number_of_executed_units "$work/log")"
done
finish
