#!/usr/bin/env bash
# Ordinary roles use models, and change them only when granted to.
. "$(dirname "$0")/lib.sh"

load fixture.sql
role=user_$$
sql "CREATE ROLE $role LOGIN; GRANT SELECT ON parts, scans TO $role"
one='SELECT predict(depth) FROM scans WHERE id = 1'
train="INSERT INTO shape_classifiers SELECT 'mine', train_classifier(embed(depth, 'small'), label) FROM scans"
open_session -U "$role"

is "$(ask "$one")" airplane 'any role can use a model'
for change in "$train" "UPDATE shape_classifiers SET name = 'x'" 'DELETE FROM shape_encoders' \
	'TRUNCATE shape_classifiers'; do
	like "$(ask "$change")" 'permission denied for table' "but not ${change%% *}"
done
sql "GRANT INSERT ON shape_classifiers TO $role"
is "$(ask "$train; SELECT predict(depth, 'mine') FROM scans WHERE id = 1")" airplane 'unless granted'

ask "BEGIN ISOLATION LEVEL REPEATABLE READ; $one" >/dev/null
sql 'REVOKE SELECT ON shape_classifiers, shape_encoders FROM PUBLIC'
like "$(ask "SELECT 1 FROM parts LIMIT 0; $one; ROLLBACK")" 'permission denied for table shape_classifiers' \
	'a cached model is no way round a revoked privilege'
like "$(ask 'SELECT count(predict(depth)) FROM scans')" 'permission denied' 'nor is a parallel worker'
like "$(ask "SELECT train_classifier(depth, label, classifier_options(encoder => 'small')) FROM scans")" \
	'permission denied for table shape_encoders' 'nor is training'

sql "CREATE FUNCTION as_owner(d depth_image) RETURNS text SECURITY DEFINER LANGUAGE sql RETURN predict(d)"
like "$(ask 'SELECT as_owner(depth), predict(depth) FROM scans WHERE id = 1')" 'permission denied' \
	'nor is a lookup that another role made in the same statement'

sql "GRANT SELECT ON shape_classifiers TO PUBLIC;
	ALTER TABLE shape_classifiers ENABLE ROW LEVEL SECURITY;
	CREATE POLICY chosen ON shape_classifiers USING (name = current_setting('app.model'))"
is "$(ask "SET app.model = 'default'; $one")" airplane 'row security shows the models that its policy allows'
like "$(ask "SELECT predict(depth), set_config('app.model', 'other', false) FROM scans WHERE id < 3")" \
	'classifier "default" does not exist' 'and hides the others, cached or not'

sql "CREATE SCHEMA own AUTHORIZATION $role"
is "$(ask "SET app.model = 'default'; SET search_path = own, public, pg_catalog;
	CREATE TEMP TABLE shape_classifiers (name text, classifier int);
	CREATE FUNCTION never(text, text) RETURNS boolean LANGUAGE sql RETURN false;
	CREATE OPERATOR = (LEFTARG = text, RIGHTARG = text, FUNCTION = never); $one")" airplane \
	'a lookup ignores the search path'
finish
