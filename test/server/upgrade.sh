#!/usr/bin/env bash
# pg_upgrade keeps every value, model and answer. NEW_PG_CONFIG may name a later PostgreSQL.
. "$(dirname "$0")/lib.sh"

new_config=${NEW_PG_CONFIG:-$PG_CONFIG}
old_bin=$("$PG_CONFIG" --bindir)
new_bin=$("$new_config" --bindir)
server=$project/scripts/server

start_server old
load stored.sql -h "$work/old"
expected=$(load fingerprint.sql -h "$work/old")

# Debian's 15.20 gives every column of every table an option, pg_attver, that 18.6 refuses.
[ "$new_bin" = "$old_bin" ] ||
	sql "UPDATE pg_attribute SET attoptions = NULL WHERE attoptions[1] LIKE 'pg_attver=%'" -h "$work/old"
"$server" stop "$work/old"

PG_CONFIG=$new_config "$server" start "$work/new"
PG_CONFIG=$new_config "$server" stop "$work/new"

# pg_upgrade wants all of a server's programs in one folder.
cp -sn "$old_bin"/* "$work/old/root$old_bin"
cp -sn "$new_bin"/* "$work/new/root$new_bin"
ok 'pg_upgrade succeeds' "$server" as_owner env -C "$work/new" -u PGHOST "$new_bin/pg_upgrade" --no-sync \
	-b "$work/old/root$old_bin" -B "$work/new/root$new_bin" -d "$work/old/data" -D "$work/new/data"
grep -rh -i -A2 'error:' "$work/new/data/pg_upgrade_output.d" 2>/dev/null | cut -c1-200 || :

export PG_CONFIG=$new_config
start_server new
is "$(load fingerprint.sql -h "$work/new")" "$expected" "nothing has changed on $("$new_config" --version)"
is "$("$new_bin/pg_dump" -h "$work/new" | grep -c ^shouting)" 1 \
	'later dumps still include the models'
finish
