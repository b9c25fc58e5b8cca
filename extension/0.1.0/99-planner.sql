
CREATE FUNCTION shape_planner_support(internal) RETURNS internal
	AS 'MODULE_PATHNAME', 'pgshape_planner_support' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shape_planner_support(internal) IS
	'marks a function as worth a parallel plan even on a small table';

DO $$
DECLARE
	costly regprocedure;
BEGIN
	FOR costly IN
		SELECT oid FROM pg_proc
		WHERE probin = 'MODULE_PATHNAME' AND procost >= 1000::real
	LOOP
		EXECUTE pg_catalog.format('ALTER FUNCTION %s SUPPORT shape_planner_support', costly);
	END LOOP;
END
$$;
