-- What every object of the extension must declare.
BEGIN;
SELECT plan(17);

CREATE TEMP VIEW members AS
	SELECT classid, objid, pg_describe_object(classid, objid, 0) AS name
	FROM pg_depend
	WHERE deptype = 'e' AND refobjid = (SELECT oid FROM pg_extension WHERE extname = 'pgshape');
CREATE TEMP VIEW functions AS
	SELECT name, p.* FROM members JOIN pg_proc AS p ON (classid, objid) = (p.tableoid, p.oid);
CREATE TEMP VIEW types AS
	SELECT name, t.* FROM members JOIN pg_type AS t ON (classid, objid) = (t.tableoid, t.oid)
	WHERE typrelid = 0 AND typcategory <> 'A';
CREATE TEMP VIEW aggregates AS
	SELECT * FROM functions JOIN pg_aggregate ON aggfnoid = oid;

-- A call takes its model from a table unless it is handed one, or uses the built-in encoder.
CREATE TEMP VIEW model_calls AS
	SELECT *, NOT proargtypes::oid[] && '{shape_encoder,shape_classifier}'::regtype[]::oid[]
		AND (proname, pronargs) <> ('embed', 1) AS reads_table
	FROM functions WHERE proname IN ('embed', 'predict', 'scores');

SELECT cmp_ok(count(*), '>', 100::bigint, 'the members are found') FROM members;
SELECT is_empty($$
	SELECT name FROM members
	WHERE obj_description(objid, classid::regclass::name) IS NULL
		AND (classid <> 'pg_type'::regclass OR objid IN (SELECT oid FROM types))
$$, 'every object has a comment');

SELECT is_empty($$ SELECT name FROM functions WHERE provolatile = 'v' AND proname !~ '^catalog_(create|keep|duplicates)$' $$,
	'no function is volatile unless it writes');
SELECT is_empty($$ SELECT name FROM model_calls WHERE reads_table <> (provolatile = 's') $$,
	'a call is STABLE if it reads a model by name, and otherwise IMMUTABLE');
SELECT is_empty($$ SELECT name FROM functions WHERE prosecdef OR proleakproof $$,
	'no function claims a privilege');
SELECT is_empty($$ SELECT name FROM functions WHERE proparallel <> 's' AND proname !~ '^(shape_progress$|catalog_)' $$,
	'functions are parallel safe');
SELECT is_empty($$
	SELECT name FROM model_calls
	WHERE prosupport = 0 AND proargtypes[0] <> 'shapevec'::regtype
$$, 'calls that encode are marked as costly');
SELECT is_empty($$
	SELECT a.name FROM aggregates AS a JOIN functions AS t ON t.oid = a.aggtransfn
	WHERE (a.proname LIKE 'train%') <> (t.prosrc LIKE 'pgshape\_train\_%')
		OR (a.proname LIKE 'train%' OR t.provolatile <> 'i') AND t.prosupport = 0
$$, 'the planner knows the aggregates that train, and those that read a model by name');

SELECT is_empty($$ SELECT name FROM types WHERE typreceive = 0 OR typsend = 0 $$,
	'every type has a binary form');
SELECT is_empty($$ SELECT name FROM types WHERE typlen = -1 AND typstorage = 'p' $$,
	'every type of variable length can be TOASTed');
SELECT is_empty($$
	SELECT name, amname FROM types, pg_am
	WHERE typtype = 'b' AND amname IN ('btree', 'hash')
		AND NOT EXISTS (SELECT FROM pg_opclass WHERE (opcintype, opcmethod) = (types.oid, pg_am.oid) AND opcdefault)
$$, 'every type has equality, by sorting and by hashing');
SELECT is_empty($$ SELECT name FROM members WHERE classid = 'pg_opclass'::regclass AND NOT amvalidate(objid) $$,
	'operator classes are complete');

-- Citus sends partial states between servers in their text form. Training and retrieval() need all
-- rows in one place.
SELECT is_empty($$
	SELECT name FROM aggregates
	WHERE proname !~ '^(train|retrieval$)' AND (aggcombinefn = 0 OR aggtranstype = 'internal'::regtype)
$$, 'other aggregates combine states of a concrete type');

SELECT set_eq($$ SELECT unnest(extconfig)::regclass::text FROM pg_extension WHERE extname = 'pgshape' $$,
	ARRAY['shape_encoders', 'shape_classifiers', 'shape_locators'], 'pg_dump includes the rows of the model tables');
SELECT table_privs_are('shape_encoders', 'public', ARRAY['SELECT']);
SELECT table_privs_are('shape_classifiers', 'public', ARRAY['SELECT']);
SELECT table_privs_are('shape_locators', 'public', ARRAY['SELECT']);

SELECT * FROM finish();
ROLLBACK;
