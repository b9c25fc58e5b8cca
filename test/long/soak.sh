#!/usr/bin/env bash
# For ten minutes, 16 clients classify, search, locate, send bad files, make the sweep's calls of
# every function and are cancelled, while the model is replaced ten times a second. The cache is
# too small for all of its versions.
. "$(dirname "$0")/../server/lib.sh"

seconds=${SOAK_SECONDS:-600}
start_server own "pgshape.model_cache_size = '2MB'"
export PGHOST=$work/own
load stored.sql
load sweep.sql -v damaged=3
export PGOPTIONS="$PGOPTIONS -c search_path=public,\"3D\\ shapes\""
load ../long/soak.sql -v step="$(base64 test/cad/wedge.step)"

scripts=()
for job in classify@25 search@8 catalog@4 locate@2 bad_file@18 sound_call@15 odd_call@25 cancel@3; do
	printf '%s\n' '\set n random(1, 12)' "CALL try_${job%@*}(:n)" >"$work/${job%@*}"
	scripts+=(-f "$work/$job")
done

memory() {
	for pid in $(sql "SELECT pid FROM pg_stat_activity WHERE application_name = 'pgbench' AND leader_pid IS NULL ORDER BY 1"); do
		kilobytes "$pid" RssAnon
	done
}

# The least of several readings leaves out what a running call holds.
resting_memory() {
	for reading in 1 2 3 4 5; do
		memory >"$work/reading$reading"
		sleep 1
	done
	paste "$work"/reading? | awk '{ least = $1; for (i = 2; i <= NF; i++) if ($i < least) least = $i; print least }'
}

psql -Xqc 'CALL disturb()' 2>"$work/disturb" &
pgbench -n -c 16 -R "${SOAK_RATE:-40}" -T "$seconds" "${scripts[@]}" >"$work/report" 2>&1 &
pgbench=$!
sleep $((seconds / 3))
resting_memory >"$work/early"
sleep $((seconds * 2 / 3 - 25))
resting_memory >"$work/late"
status=0
wait $pgbench || status=$?

sed -n 's/^number of transactions actually processed/# transactions/p' "$work/report"
echo "# cancels: $(sql 'SELECT count(*) FROM cancels')"
echo "# kB of each backend, early and late: $(paste -d/ "$work/early" "$work/late" | xargs)"
is "$status$(grep -i error "$work/report" "$work/disturb")" 0 'no client gets a wrong answer or an error'
is "$(sql 'SELECT count(*) FROM warmed_up')" 16 'each client calls every function'
is "$(grep 'terminated by signal' "$PGHOST/log")" '' 'no backend crashes'
is "$(cat "$work/early" "$work/late" | wc -l)" 32 'each backend is measured twice'

# One backend's size swings by 20 MB with its latest calls. A leak would raise the largest too.
ok 'the largest backend grows by under 4 MB' \
	test "$(sort -n "$work/late" | tail -n 1)" -lt $(($(sort -n "$work/early" | tail -n 1) + 4096))
finish
