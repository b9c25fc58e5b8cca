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
	[[ $1 =~ $2 ]] || ! printf '     got: %s\nexpected: /%s/\n' "$1" "$2"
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

finish() {
	echo "1..$checks"
	exit $((failures > 0))
}

export PGDATABASE=test_$$
createdb "$PGDATABASE"
sql 'CREATE EXTENSION pgshape'
