
-- Models take a cloud wherever they take a mesh or a depth image. A call whose input has no type
-- still means depth_image, which is the preferred type.
CREATE FUNCTION embed(input point_cloud) RETURNS shapevec
	AS 'MODULE_PATHNAME', 'pgshape_embed' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2000000;
COMMENT ON FUNCTION embed(point_cloud) IS 'the vector that the built-in encoder v1 gives an input';

DO $$
DECLARE
	form record;
BEGIN
	FOR form IN
		SELECT * FROM (VALUES
			('embed', 'text', '', 'STABLE', 'shapevec', 'the vector that an encoder gives an input'),
			('embed', 'shape_encoder', '', 'IMMUTABLE', 'shapevec',
				'the vector that an encoder gives an input'),
			('predict', 'text', 'DEFAULT ''default''', 'STABLE', 'text', 'the most probable label'),
			('predict', 'shape_classifier', '', 'IMMUTABLE', 'text', 'the most probable label'),
			('scores', 'text', 'DEFAULT ''default''', 'STABLE', 'shape_scores',
				'a probability for each label'),
			('scores', 'shape_classifier', '', 'IMMUTABLE', 'shape_scores',
				'a probability for each label')
		) AS forms (name, type, fallback, volatility, result, comment)
	LOOP
		EXECUTE pg_catalog.format($sql$
			CREATE FUNCTION %1$s(input point_cloud, model %2$s %3$s) RETURNS %5$s
				AS 'MODULE_PATHNAME', 'pgshape_%1$s' LANGUAGE C %4$s STRICT PARALLEL SAFE COST 2000000;
			COMMENT ON FUNCTION %1$s(point_cloud, %2$s) IS %6$L;
		$sql$, form.name, form.type, form.fallback, form.volatility, form.result, form.comment);
	END LOOP;

	FOR form IN
		SELECT * FROM (VALUES
			('', 'STABLE'),
			(', model text', 'STABLE'),
			(', model text, pooling text', 'STABLE'),
			(', model shape_classifier', 'IMMUTABLE'),
			(', model shape_classifier, pooling text', 'IMMUTABLE')
		) AS forms (arguments, volatility)
	LOOP
		EXECUTE pg_catalog.format($sql$
			CREATE FUNCTION classify_add(shape_pool, input point_cloud %1$s) RETURNS shape_pool
				AS 'MODULE_PATHNAME', 'pgshape_classify_add' LANGUAGE C %2$s STRICT PARALLEL SAFE
				COST 2000000;
			CREATE AGGREGATE classify(input point_cloud %1$s) (
				SFUNC = classify_add, STYPE = shape_pool, INITCOND = '', SSPACE = 1024,
				COMBINEFUNC = pool_scores_combine, FINALFUNC = classify_final, PARALLEL = SAFE
			);
			COMMENT ON FUNCTION classify_add(shape_pool, point_cloud %1$s) IS 'part of classify()';
			COMMENT ON AGGREGATE classify(point_cloud %1$s) IS 'one label for all rows of the group';
		$sql$, form.arguments, form.volatility);
	END LOOP;
END
$$;
