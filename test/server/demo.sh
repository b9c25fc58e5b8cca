#!/usr/bin/env bash
# What "make demo" runs.
. "$(dirname "$0")/lib.sh"

report=$(psql -X -v page="$work/demo.html" -f demo/demo.sql)
like "$report" ' all +\| +[0-9]+ \| +(9[0-9]|100)\.[0-9]%' 'nine in ten views of unseen shapes are recognised'
like "$report" ' chair +\| chair, chair' 'a chair finds chairs'
like "$report" ' bin +\| +1 \| [a-z]+ +\| +(1\.00|0\.9[0-9]) \| +[0-9]+% +\| +[0-9]\.[0-9] mm' 'a part in a bin is located'
ok 'the page has thumbnails' grep -q 'data:image/png;base64,iVBOR' "$work/demo.html"
ok "its server is not swapped for one of the user's" env PGSERVICE=absent scripts/server run psql -Xc ''
finish
