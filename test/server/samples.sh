#!/usr/bin/env bash
# Values that each release has stored still load, and their models still give the same answers. The
# fuzzers' stored seeds load too.
. "$(dirname "$0")/lib.sh"

sql "CREATE TABLE samples (name text, type regtype, text_form text, binary_form bytea);
	CREATE FUNCTION sample(wanted text, kind anyelement, OUT value anyelement) LANGUAGE plpgsql AS \$\$ BEGIN
		value := text_form FROM samples WHERE name = wanted AND type = pg_typeof(kind);
	END \$\$;
	CREATE FUNCTION gap(a shape_scores, b shape_scores) RETURNS real LANGUAGE sql
	RETURN (SELECT max(abs(x.probability - y.probability)) FROM ranking(a) x JOIN ranking(b) y USING (label))"
depth="sample('depth', NULL::depth_image)"

for file in test/samples/*.tsv; do
	psql -Xq -c 'TRUNCATE samples' -c 'COPY samples FROM STDIN' <"$file"
	sql "UPDATE samples SET binary_form = decode(text_form, 'hex') WHERE binary_form IS NULL"
	for type in $(sql 'SELECT DISTINCT type FROM samples'); do
		psql -Xc "COPY (SELECT text_form, binary_form FROM samples WHERE type = '$type'::regtype) TO STDOUT (FORMAT binary)" |
			psql -Xq -c "DROP TABLE IF EXISTS loaded; CREATE TABLE loaded (text_form text, value $type)" \
				-c 'COPY loaded FROM STDIN (FORMAT binary)'
		is "$(sql "SELECT bool_and(value::text = text_form::$type::text) FROM loaded")" t "$file: $type"
	done

	# Kernels round differently from one processor to the next.
	is "$(sql "SELECT (embed(sample('mesh', NULL::mesh)) <=> sample('built-in vector', NULL::shapevec)) < 0.01")" \
		t "$file: the built-in encoder"
	is "$(sql "SELECT bool_and((embed($depth, text_form::shape_encoder) <=> sample(name, NULL::shapevec)) < 0.01)
		FROM samples WHERE type = 'shape_encoder'::regtype")" t "$file: trained encoders"
	is "$(sql "SELECT bool_and(0.05 > gap(sample(name, NULL::shape_scores), CASE name
			WHEN 'photos' THEN scores(sample('photo', NULL::photo), text_form::shape_classifier)
			ELSE scores(sample('{\"words\": 2, \"pca\": 4, \"dims\": 8}', NULL::shapevec), text_form::shape_classifier) END))
		FROM samples WHERE type = 'shape_classifier'::regtype")" t "$file: classifiers"
done

is "$(sql "SELECT typname FROM pg_type AS t JOIN pg_depend ON objid = t.oid AND classid = t.tableoid
	WHERE deptype = 'e' AND typtype = 'b' AND typelem = 0 AND t.oid NOT IN (SELECT type FROM samples)")" \
	'' 'the last samples hold every type'

# A fuzzer learns nothing from a seed that is refused at its header.
for seed in test/fuzz/seeds/{encoder,classifier,locator,cloud_value,depth_value,mesh_value}/*; do
	case $seed in
	*/confusion | */scores) continue ;; # Their text forms are not their bytes.
	*/pool) type=shape_pool ;;
	*/cloud_value/*) type=point_cloud ;;
	*/depth_value/*) type=depth_image ;;
	*/mesh_value/*) type=mesh ;;
	*) type=shape_$(basename "${seed%/*}") ;;
	esac
	ok "$seed is a valid $type" sql "SELECT FROM CAST('$(basenc --base16 -w0 "$seed")' AS $type)"
done
finish
