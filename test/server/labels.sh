#!/usr/bin/env bash
# Labels keep their meaning when values move between databases of different encodings.
. "$(dirname "$0")/lib.sh"
export PGCLIENTENCODING=UTF8
latin=${PGDATABASE}_latin
sql "CREATE DATABASE $latin ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0"
sql 'CREATE EXTENSION pgshape' -d "$latin"

training() {
	echo "SELECT train_classifier(vec::shapevec, label)
		FROM (VALUES ('[1,0]', 'thé'), ('[0,1]', '$1')) examples (vec, label)"
}

is "$(sql "$(training crème)" -d "$latin")" "$(sql "$(training crème)")" 'the same model in both'

model="'$(sql "$(training 杯)")'::shape_classifier"
is "$(sql "SELECT label, length(label) FROM predict('[1,0]'::shapevec, $model) label" -d "$latin")" \
	'thé|3' 'a label is converted'
like "$(sql "SELECT predict('[0,1]'::shapevec, $model)" -d "$latin" 2>&1)" \
	'has no equivalent in encoding "LATIN1"' 'one that cannot be is an error'

scores=$(sql "SELECT scores('[1,0]'::shapevec, ($(training crème)))" -d "$latin")
is "$(sql "SELECT best_label('$scores')")" thé 'scores move as text'
sql "DROP DATABASE $latin"
finish
