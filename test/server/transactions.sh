#!/usr/bin/env bash
# A model is a row like any other, whatever a session has cached.
. "$(dirname "$0")/lib.sh"

load fixture.sql
sql "INSERT INTO shape_classifiers SELECT 'quiet', classifier FROM shape_classifiers WHERE name = 'default';
	CREATE FUNCTION use(model text) RETURNS void LANGUAGE sql BEGIN ATOMIC
		UPDATE shape_classifiers SET classifier = (SELECT classifier FROM shape_classifiers WHERE name = model)
		WHERE name = 'default';
	END"
one='SELECT predict(depth) FROM scans WHERE id = 1'
open_session

is "$(ask "$one; BEGIN; SELECT use('shouting'); $one; ROLLBACK; $one" | xargs)" \
	'airplane AIRPLANE airplane' 'a change is seen at once, and a rollback undoes it'

is "$(ask "DO \$\$ DECLARE seen text[]; d depth_image := depth FROM scans WHERE id = 1; BEGIN
		FOR i IN 1..2 LOOP
			BEGIN
				seen := seen || predict(d);
				PERFORM use('shouting');
				seen := seen || predict(d);
				RAISE division_by_zero;
			EXCEPTION WHEN division_by_zero THEN
			END;
		END LOOP;
		RAISE WARNING '%', seen;
	END \$\$")" 'WARNING:  {airplane,AIRPLANE,airplane,AIRPLANE}' 'likewise within one statement'

ask "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1" >/dev/null
sql "SELECT use('shouting'); VACUUM shape_classifiers" >/dev/null
is "$(ask "$one")" airplane 'REPEATABLE READ keeps the model of its snapshot'
like "$(ask 'EXPLAIN (ANALYZE) SELECT predict(depth) FROM scans')" Gather 'in a parallel plan'
is "$(ask 'SELECT bool_and(predict(depth) ~ $$^[a-z]+$$) FROM scans')" t 'as do its workers'
is "$(ask "COMMIT; $one")" AIRPLANE 'the next transaction sees the new one'

ask 'BEGIN; DECLARE rows CURSOR FOR SELECT predict(depth) FROM scans WHERE part = 1; FETCH rows' >/dev/null
sql "SELECT use('quiet')" >/dev/null
is "$(ask "$one; FETCH rows; $one; COMMIT" | xargs)" 'airplane AIRPLANE airplane' \
	'an open cursor keeps its model while READ COMMITTED moves on'

ask "PREPARE one AS $one; SET plan_cache_mode = force_generic_plan; EXECUTE one" >/dev/null
sql "SELECT use('shouting')" >/dev/null
is "$(ask 'EXECUTE one')" AIRPLANE 'a prepared statement holds no model'

like "$(ask "BEGIN; DELETE FROM shape_classifiers; $one; ROLLBACK")" \
	'ERROR:  classifier "default" does not exist.*HINT' 'a deleted model is gone'

while sql "SELECT use('quiet'); SELECT use('shouting')" >/dev/null; do sleep 0.02; done &
replacer=$!
cases='SELECT string_agg(DISTINCT (predict(depth) ~ $$^[a-z]+$$)::text, $$ and $$) FROM scans'
for ((round = 0; round < 2000; round++)); do
	ask "$cases" >>"$work/cases"
	((round < 10 || $(sort -u "$work/cases" | wc -l) < 2)) || break
done
kill $replacer
is "$(sort -u "$work/cases" | xargs)" 'false true' 'a statement uses one model throughout, while another session replaces it'

is "$(ask "SET pgshape.model_cache_size = 0;
	SELECT bool_and(upper(predict(depth, 'quiet')) = predict(depth, 'shouting')) FROM scans WHERE id < 9")" t \
	'answers are the same with no room in the cache'
models="SELECT count(*) FROM pg_backend_memory_contexts WHERE name = 'pgshape model'"
is "$(ask "SELECT embed(depth, 'small') IS NULL FROM scans WHERE id = 1; $models" | xargs)" 'f 1' \
	'which then keeps only the last model'

is "$(ask "SET max_parallel_workers_per_gather = 0;
	SELECT bool_and(embed(depth, 'small')::text = (SELECT embed(s.depth, encoder)::text FROM shape_encoders))
	FROM (SELECT depth FROM scans, generate_series(1, 3) ORDER BY id) AS s")" t \
	'a call site that remembers its last result tells inputs apart'

is "$(ask "SELECT embed(depth, 'v1')::text = embed(depth)::text FROM scans WHERE id = 1;
	BEGIN; INSERT INTO shape_encoders SELECT 'v1', encoder FROM shape_encoders;
	SELECT embed(depth, 'v1')::text = embed(depth, 'small')::text FROM scans WHERE id = 1; ROLLBACK" | xargs)" \
	't t' 'the name v1 means the built-in encoder, unless a row has it'
finish
