#!/usr/bin/env bash
# The tests also pass on PostgreSQL 18, and with the portable kernels alone.
. "$(dirname "$0")/../server/lib.sh"

postgres18=$(scripts/postgres18)
tests=(test/server test/tap sql README.md docs)
unset JOBS

ok 'pg_upgrade to PostgreSQL 18' env NEW_PG_CONFIG="$postgres18" test/run test/server/upgrade.sh
ok 'PostgreSQL 18' env PG_CONFIG="$postgres18" test/run "${tests[@]}"
ok 'portable kernels' env KERNELS=portable BUILD="$BUILD/portable" test/run test/unit "${tests[@]}"
finish
