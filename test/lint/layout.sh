#!/usr/bin/env bash
# The folders of src/ are those of the map in CONTRIBUTING.md, and include only those above them.
. test/server/lib.sh

# shellcheck disable=SC2016
folders=$(sed -n 's/^| `\(src\/[a-z/]*\)` |.*/\1/p' CONTRIBUTING.md)
find src -name '*.[ch]' -o -name '*.cpp' | sort >"$work/files"
sizes=$(xargs dirname <"$work/files" | sort | uniq -c)

# Lines of "FILE HEADER", for the project's own headers.
xargs -a "$work/files" grep -H '^#include "' | sed 's/:#include "/ src\//; s/".*//' |
	awk 'NR == FNR { ours[$1]; next } $2 in ours' "$work/files" - >"$work/includes"

wrong_way() {
	awk 'function folder(path) { sub(/\/[^\/]*$/, "", path); return path }
		NR == FNR { rank[$1] = FNR; next }
		rank[folder($2)] > rank[folder($1)] { print $1 " includes " $2 }' - "$work/includes" <<<"$folders"
}

# A module is the files that share a name: x.h, x.c and x.simd.c.
circles() {
	sed 's/\.[a-z.]*//g' "$work/includes" | { tsort >/dev/null; } 2>&1 || :
}

ok 'the map lists each folder once' diff <(awk '{ print $2 }' <<<"$sizes") <(sort <<<"$folders")
is "$(awk '$1 > 36' <<<"$sizes")" '' 'no folder has more than 36 files'
is "$(wrong_way)" '' 'a folder includes only those above it'
is "$(circles)" '' 'no modules include each other in a circle'
is "$(grep -v '^src/pg/' "$work/files" | xargs grep -l '^#include "\(postgres.h\|pg/\)')" '' \
	'only src/pg includes the headers of PostgreSQL'
finish
