# shellcheck shell=bash disable=SC2034
# What every shell test starts with. test/run provides the server. A test gets:
#   a new database with the extension, which psql reaches with no arguments
#   $work       a folder that the servers can read, removed at the end
#   $installed  the root under which the shared server has the extension installed
set -euo pipefail
project=$PWD
BUILD=$(realpath "$BUILD")
installed=$PGHOST/root
work=$(mktemp -d)
chmod 755 "$work"
checks=0
failures=0
export PGOPTIONS='-c client_min_messages=warning'

clean_up() {
	local jobs
	read -ra jobs <<<"$(jobs -p | xargs)"
	[ ${#jobs[@]} = 0 ] || kill "${jobs[@]}" 2>/dev/null || :
	for pid_file in "$work"/*/data/postmaster.pid; do
		[ ! -f "$pid_file" ] || "$project/scripts/server" stop "${pid_file%/data/*}" || :
	done
	rm -rf "$work"
}
trap clean_up EXIT

# sql STATEMENTS [PSQL OPTION...] prints the bare rows. Each statement is sent on its own.
sql() {
	psql -XqAt -v ON_ERROR_STOP=1 "${@:2}" <<<"$1"
}

# Reports the check named $1, which passes if the rest, a command, succeeds.
ok() {
	local output
	checks=$((checks + 1))
	if output=$("${@:2}" 2>&1); then
		echo "ok $checks - $1"
	else
		failures=$((failures + 1))
		echo "not ok $checks - $1"
		echo "# ${output//$'\n'/$'\n# '}"
	fi
}

same() {
	[ "$1" = "$2" ] || ! printf '     got: %s\nexpected: %s\n' "$1" "$2"
}

matches() {
	[[ -n $2 && $1 =~ $2 ]] || ! printf '     got: %s\nexpected: /%s/\n' "$1" "$2"
}

# is GOT EXPECTED NAME
is() {
	ok "$3" same "$1" "$2"
}

# like GOT REGEX NAME
like() {
	ok "$3" matches "$1" "$2"
}

# fails STATEMENTS REGEX NAME
fails() {
	like "$(sql "$1" 2>&1)" "ERROR: .*($2)" "$3"
}

# wait_for QUERY [PSQL OPTION...] waits up to two minutes for it to return true.
wait_for() {
	local deadline=$((SECONDS + 120))
	until [ "$(sql "$@" 2>&1)" = t ]; do
		((SECONDS < deadline)) || ! echo "# timed out waiting for: $1" || return
		sleep 0.1
	done
}

# start_server NAME [SETTING...] starts a server of the test's own, at the host $work/NAME, with a
# database of the same name as the test's. It has no extension yet.
start_server() {
	local is_new=true
	[ ! -d "$work/$1/data" ] || is_new=false
	"$project/scripts/server" start "$work/$1" "${@:2}"
	! $is_new || createdb -h "$work/$1" "$PGDATABASE"
}

# Opens a second session that stays open between calls of tell and ask. Its process is $backend.
open_session() {
	coproc session { psql -XqAt "$@" 2>&1; }
	exec {to_session}>&"${session[1]}" {from_session}<&"${session[0]}"
	backend=$(ask 'SELECT pg_backend_pid()')
}

close_session() {
	local client=${session_PID:-}
	[ -z "$client" ] || { kill "$client" && wait "$client"; } || :
	exec {to_session}>&- {from_session}<&-
}

# Sends statements to that session without waiting. "answer" waits, and prints their output.
tell() {
	printf '%s;\n\\echo .done\n' "$1" >&"$to_session"
}

answer() {
	local line
	while read -rt 600 line <&"$from_session"; do
		[ "$line" != .done ] || return 0
		echo "$line"
	done
	return 1
}

ask() {
	tell "$1"
	answer
}

# kilobytes PID FIELD prints a field of /proc/PID/status.
kilobytes() {
	awk -v field="$2:" '$1 == field { print $2 }' "/proc/$1/status"
}

# The processor time that a process has used. Unlike the clock, it ignores the machine's load.
cpu_milliseconds() {
	local fields
	read -ra fields <"/proc/$1/stat" && echo $(((fields[13] + fields[14]) * 10))
}

# cancel_after MILLISECONDS STATEMENT runs it in the second session. If it is still at work after
# that much processor time, this cancels it and adds "stopped in N ms" to its output.
cancel_after() {
	local deadline=$(($(cpu_milliseconds "$backend") + $1)) start
	tell "$2"
	until read -rt 0 <&"$from_session"; do
		start=$(cpu_milliseconds "$backend") || break
		if ((start >= deadline)); then
			kill -INT "$backend"
			answer
			echo "stopped in $(($(cpu_milliseconds "$backend") - start)) ms"
			return
		fi
		sleep 0.02
	done
	answer
}

# Lets the second session, and the programs that it starts, take only so many more megabytes.
cap_memory() {
	ask "SET max_parallel_workers_per_gather = 0; LOAD 'pgshape'"
	"$project/scripts/server" as_owner prlimit --pid "$backend" \
		--as=$((($(kilobytes "$backend" VmSize) + $1 * 1024) * 1024))
}

# load FILE [PSQL OPTION...] runs a script from this folder.
load() {
	psql -XqAt -v ON_ERROR_STOP=1 -f "$project/test/server/$1" "${@:2}"
}

# Makes the functions of test/probe.
load_probe() {
	install -m 755 "$BUILD/pg$(sql "SELECT current_setting('server_version_num')::int / 10000")/probe.so" "$work"
	sql "CREATE FUNCTION heap_bytes() RETURNS bigint LANGUAGE C AS '$work/probe';
		CREATE FUNCTION longest_cancel_wait() RETURNS int LANGUAGE C AS '$work/probe'"
}

finish() {
	echo "1..$checks"
	exit $((failures > 0))
}

export PGDATABASE=test_$$
createdb "$PGDATABASE"
sql 'CREATE EXTENSION pgshape'
