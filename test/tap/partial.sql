-- Aggregates give the same answer when run as Citus runs them: each shard folds its rows into a
-- state and sends that as text, and the coordinator combines the states and finishes.
BEGIN;
SELECT no_plan();

-- For an aggregate NAME, makes the halves NAME_on_shard and NAME_of_shards from its catalog entry.
CREATE PROCEDURE pg_temp.split(aggregate regprocedure) LANGUAGE plpgsql AS $$
BEGIN
	EXECUTE (
		SELECT format('CREATE AGGREGATE %1$s_on_shard(%2$s) (SFUNC = %3$s, STYPE = %4$s %5$s);
			CREATE AGGREGATE %1$s_of_shards(%4$s) (SFUNC = %6$s, STYPE = %4$s %5$s %7$s)',
			proname, oidvectortypes(proargtypes), aggtransfn, aggtranstype::regtype,
			', INITCOND = ' || quote_literal(agginitval), aggcombinefn,
			', FINALFUNC = ' || nullif(aggfinalfn, 0)::regproc)
		FROM pg_aggregate JOIN pg_proc ON oid = aggfnoid WHERE oid = aggregate);
END $$;

CREATE FUNCTION pg_temp.agrees(aggregate regprocedure, arguments text) RETURNS SETOF text
LANGUAGE plpgsql AS $$
DECLARE
	name text := proname FROM pg_proc WHERE oid = aggregate;
	state regtype := aggtranstype FROM pg_aggregate WHERE aggfnoid = aggregate;
	filter text;
BEGIN
	CALL pg_temp.split(aggregate);
	FOREACH filter IN ARRAY '{true, shard > 0, false}'::text[] LOOP
		RETURN NEXT results_eq(
			format('SELECT %1$s_of_shards(sent::%2$s)::text FROM (
				SELECT (%1$s_on_shard(%3$s) FILTER (WHERE %4$s))::text AS sent
				FROM rows GROUP BY shard ORDER BY shard) shards', name, state, arguments, filter),
			format('SELECT %s(%s)::text FROM rows WHERE %s', name, arguments, filter),
			format('%s where %s', aggregate, filter));
	END LOOP;
END $$;

-- The shards have different labels.
CREATE TEMP TABLE rows AS
SELECT n, n % 3 AS shard, 'kind ' || n % 6 AS label, nullif(n * n % 7, 1)::text AS guess,
	format('view:0000000000000001:half[%s,%s]', n % 6, n % 5)::shapevec AS vec
FROM generate_series(1, 120) n;
INSERT INTO shape_classifiers SELECT 'default', train_classifier(vec, label) FROM rows;

SELECT pg_temp.agrees(aggregate::regprocedure, arguments) FROM (VALUES
	('classify(shapevec, text, text)', $$vec, 'default', 'vote'$$),
	('accuracy(text, text)', 'label, predict(vec)'),
	('confusion(text, text)', 'label, guess'),
	('pool(shapevec)', 'vec'),
	('pool(shape_scores)', 'scores(vec)')
) calls (aggregate, arguments);

SELECT finish();
ROLLBACK;
