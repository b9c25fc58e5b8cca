#!/usr/bin/env bash
# Loads side by side, and through a pooler.
. test/server/client.bash

for height in $(seq 120); do
	tetrahedron "lib/$height.obj" "$height"
	((height % 10)) || echo junk >"lib/$height.obj"
done

right_rows() {
	sql "SELECT count(*) FILTER (WHERE round(mesh_volume(mesh)) || '.obj' = path AND error IS NULL),
		count(*) FILTER (WHERE path ~ '0.obj' AND error IS NOT NULL), count(*) FROM $1"
}

# The other load has made the table, and commits only once this one has begun to make it too.
pgshape load lib/1.obj -t model -q
open_session
ask 'BEGIN; CREATE TABLE raced (LIKE model INCLUDING ALL)'
client load lib -t raced >result &
loading=$!
wait_for "SELECT count(*) > 0 FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'transactionid'"
ask COMMIT
close_session
wait $loading
is "$(<result)" '108 loaded, 0 unchanged, 12 failed' 'the loser of a race to make the table goes on'

loads=()
for _ in 1 2 3; do
	PGOPTIONS='-c default_transaction_isolation=serializable' pgshape load lib -t shared -q &
	loads+=($!)
done
statuses=
for loading in "${loads[@]}"; do
	wait "$loading" && statuses+=0 || statuses+=$?
done
is "$statuses $(right_rows shared)" '000 108|12|120' 'three first loads at once'

mkdir -m 777 pool
cat >pool/ini <<END
[databases]
* = host=$PGHOST port=$PGPORT user=$PGUSER
[pgbouncer]
unix_socket_dir = $work/pool
listen_port = 6432
auth_type = any
pool_mode = transaction
default_pool_size = 2
pidfile = $work/pool/pid
END
chmod a+r pool/ini
PATH=$PATH:/usr/sbin "$project/scripts/server" as_owner pgbouncer -q "$work/pool/ini" &
trap 'kill "$(<"$work/pool/pid")" || :; clean_up' EXIT
unset PGOPTIONS
pooled=(-h "$work/pool" -p 6432)
wait_for 'SELECT true' "${pooled[@]}"
for jobs in 2 5; do
	is "$(client load lib -t pooled$jobs -j $jobs "${pooled[@]}") $(right_rows pooled$jobs)" \
		'108 loaded, 0 unchanged, 12 failed 108|12|120' "$jobs jobs through PgBouncer in transaction mode"
done
# These are so large that the first is answered while the next is still on its way.
save large/0.stl "mesh_write(generate_mesh(1), 'stl')"
for n in $(seq 99); do ln large/0.stl "large/$n.stl"; done
is "$(timeout 300 pgshape load large -t large -j 2 "${pooled[@]}")" '100 loaded, 0 unchanged, 0 failed' 'large files through it'
like "$(client load lib -t pooled2 --include '1?.obj' --vectors "${pooled[@]}")" ' 9 embedded' 'vectors through it'
like "$(client export out -t pooled2 "${pooled[@]}")" '^108 written' 'export through it'
finish
