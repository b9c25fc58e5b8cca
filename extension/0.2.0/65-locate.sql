
CREATE TABLE shape_locators (
	name text PRIMARY KEY,
	locator shape_locator NOT NULL
);
COMMENT ON TABLE shape_locators IS
	'locators that calls can refer to by name; "default" serves those that name none';
SELECT pg_catalog.pg_extension_config_dump('shape_locators', '');
GRANT SELECT ON shape_locators TO PUBLIC;

CREATE FUNCTION train_locator_final(internal) RETURNS shape_locator
	AS 'MODULE_PATHNAME', 'pgshape_train_locator_final' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE
	COST 900;
COMMENT ON FUNCTION train_locator_final(internal) IS 'part of train_locator()';

-- The state is declared large, so that GROUP BY trains one group at a time.
DO $$
DECLARE
	arguments text;
BEGIN
	FOREACH arguments IN ARRAY ARRAY['mesh mesh, label text', 'mesh mesh, label text, options jsonb'] LOOP
		EXECUTE pg_catalog.format($sql$
			CREATE FUNCTION train_locator_add(internal, %1$s) RETURNS internal
				AS 'MODULE_PATHNAME', 'pgshape_train_locator_add' LANGUAGE C IMMUTABLE PARALLEL SAFE
				COST 900;
			CREATE AGGREGATE train_locator(%1$s) (
				SFUNC = train_locator_add, STYPE = internal, SSPACE = 1000000000,
				FINALFUNC = train_locator_final, FINALFUNC_MODIFY = READ_WRITE, PARALLEL = SAFE
			);
			COMMENT ON FUNCTION train_locator_add(internal, %1$s) IS 'part of train_locator()';
			COMMENT ON AGGREGATE train_locator(%1$s) IS 'a locator for all meshes of the group';
		$sql$, arguments);
	END LOOP;
END
$$;

CREATE FUNCTION model_info(model shape_locator) RETURNS jsonb
	AS 'MODULE_PATHNAME', 'pgshape_locator_info' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 900;
COMMENT ON FUNCTION model_info(shape_locator) IS 'a locator''s labels and sizes';

DO $$
DECLARE
	form record;
BEGIN
	FOR form IN
		SELECT * FROM (VALUES ('depth_image', 'depth'), ('point_cloud', 'cloud')) AS frames (type, prefix),
			(VALUES ('text', 'DEFAULT ''default''', 'STABLE'), ('shape_locator', '', 'IMMUTABLE'))
				AS models (model, fallback, volatility)
	LOOP
		EXECUTE pg_catalog.format($sql$
			CREATE FUNCTION locate(frame %1$s, model %3$s %4$s, options jsonb DEFAULT NULL)
				RETURNS TABLE (
					label text, pose float8[], score float8, visible float8, crop depth_image, box integer[])
				AS 'MODULE_PATHNAME', 'pgshape_%2$s_locate'
				LANGUAGE C %5$s PARALLEL SAFE COST 10000000 ROWS 5;
			COMMENT ON FUNCTION locate(%1$s, %3$s, jsonb) IS
				'each instance of a locator''s meshes in a frame, with its pose, best first';

			CREATE FUNCTION locate_picture(frame %1$s, model %3$s %4$s, options jsonb DEFAULT NULL)
				RETURNS bytea
				AS 'MODULE_PATHNAME', 'pgshape_%2$s_locate_picture'
				LANGUAGE C %5$s PARALLEL SAFE COST 10000000;
			COMMENT ON FUNCTION locate_picture(%1$s, %3$s, jsonb) IS
				'a frame with the objects that locate() finds drawn in, as a PNG file';
		$sql$, form.type, form.prefix, form.model, form.fallback, form.volatility);
	END LOOP;
END
$$;
