#!/usr/bin/env bash
# Every function runs on large inputs, and at no moment would a cancel have to wait a second.
. "$(dirname "$0")/../server/lib.sh"

load stored.sql
load sweep.sql -v damaged=0
load ../long/cancel.sql
load_probe
open_session
ask 'SET max_parallel_workers_per_gather = 0; SET jit = off'

# The probe must see a wait where there is one: PostgreSQL takes a digest without a check.
ask 'SELECT longest_cancel_wait()' >/dev/null
ask "SELECT sha512(repeat('x', 300000000)::bytea)" >/dev/null
ok 'the probe sees work that cannot be cancelled' test "$(ask 'SELECT longest_cancel_wait()')" -ge 100

while IFS='|' read -r function query; do
	outcome=$(cancel_after 3000 "SELECT bool_and(pg_column_size(result) > 0) FROM ($query OFFSET 0) AS call")
	wait=$(ask 'SELECT longest_cancel_wait()')
	like "$wait ${outcome%%$'\n'*}" '^[0-9]{1,3} (t?|ERROR: .* due to user request)$' "$function: $wait ms at most"
done < <(sql "SELECT signature, query FROM sound_calls WHERE signature ~ '${ONLY:-}' ORDER BY 1")
finish
