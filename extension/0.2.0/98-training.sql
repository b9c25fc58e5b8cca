
-- The support function loads the library while the first query that trains is being planned.
DO $$
DECLARE
	transition regprocedure;
BEGIN
	FOR transition IN
		SELECT pg_proc.oid FROM pg_proc JOIN pg_aggregate ON aggtransfn::oid = pg_proc.oid
		WHERE probin = 'MODULE_PATHNAME' AND pg_catalog.starts_with(prosrc, 'pgshape_train_')
	LOOP
		EXECUTE pg_catalog.format('ALTER FUNCTION %s SUPPORT shape_planner_support', transition);
	END LOOP;
END
$$;
