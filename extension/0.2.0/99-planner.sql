
-- The new costly functions get parallel plans, as the old ones do.
DO $$
DECLARE
	costly regprocedure;
BEGIN
	FOR costly IN
		SELECT oid FROM pg_proc
		WHERE probin = 'MODULE_PATHNAME' AND procost >= 1000::real AND prosupport::oid = 0::oid
	LOOP
		EXECUTE pg_catalog.format('ALTER FUNCTION %s SUPPORT shape_planner_support', costly);
	END LOOP;
END
$$;
