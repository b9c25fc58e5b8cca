#!/usr/bin/env bash
# An encoder gives the vectors that it gave in each release. Its digest covers what it has learned,
# but not the code that poses, renders and describes, so only this test guards stored vectors. A
# change that moves them needs a new option in the stored recipe.
. "$(dirname "$0")/lib.sh"

load ../samples/pinned.sql
sql 'CREATE TABLE pins (encoder text, input text, value text)'

for file in test/samples/*.pins; do
	psql -Xq -v ON_ERROR_STOP=1 -c 'TRUNCATE pins, shape_encoders' -c 'COPY pins FROM STDIN' <"$file"
	sql "INSERT INTO shape_encoders SELECT encoder, value::shape_encoder FROM pins WHERE input IS NULL"
	# For each encoder: how many of its vectors hold, and those that do not.
	results=$(sql "SELECT encoder, count(*) FILTER (WHERE distance < 0.001),
			string_agg(input || ' by ' || distance::real, ', ') FILTER (WHERE distance >= 0.001)
		FROM (SELECT encoder, input, vec <=> value::shapevec AS distance
			FROM vectors JOIN pins USING (encoder, input)) AS pairs
		GROUP BY encoder")
	while read -r all; do
		is "$(grep "^${all%%|*}|" <<<"$results")" "$all" "$file: ${all%%|*}"
	done < <(sql "SELECT encoder, count(input), '' FROM pins GROUP BY encoder")
done
finish
