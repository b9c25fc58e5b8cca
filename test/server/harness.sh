#!/usr/bin/env bash
# test/run fails a test that only seems to pass.
. "$(dirname "$0")/lib.sh"

# verdict LINES runs them as a test, and prints its counts of passed and failed checks.
verdict() {
	printf '%s\n' '. test/server/lib.sh' "$1" >"$work/sample.sh"
	: >"$work/tally"
	BUILD=$work tally=$work/tally test/run --judge "$work/sample.sh" >/dev/null
	cat "$work/tally"
}
mkdir "$work/logs"

# shellcheck disable=SC2016
{
	is "$(verdict 'is "$(sql "SELECT WHERE false")" "" empty; finish')" '1 0' 'a sound test passes'
	is "$(verdict 'fails "SELECT 1 / 0" zero expected; finish')" '1 0' 'and so does an expected error'
	is "$(verdict 'is "$(sql "SELECT 1 / 0")" "" empty; finish')" '1 1' 'the silence of a failed statement does not'
	is "$(verdict 'is "$(grep x "$work/absent")" "" empty; finish')" '1 1' 'nor that of a missing file'
	is "$(verdict 'is "$(absent_command)" "" empty; finish')" '1 1' 'or of a missing command'
	is "$(verdict 'like anything "" blank; finish')" '0 1' 'nor an empty pattern'
	is "$(verdict 'is 1 1 early; exit 0')" '1 1' 'nor a test that stops early'
	is "$(verdict 'finish')" '0 1' 'nor one with no check'
}
finish
