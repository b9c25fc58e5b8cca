
CREATE FUNCTION classify_final(shape_pool) RETURNS text
	AS 'MODULE_PATHNAME', 'pgshape_classify_final' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION classify_final(shape_pool) IS 'part of classify()';

-- predict, scores and classify, for each type of input and each way to give the model. A name is
-- read from a table, so calls with one are only STABLE.
DO $$
DECLARE
	input record;
	form record;
BEGIN
	FOR input IN
		SELECT * FROM (VALUES
			('depth_image', 20000), ('photo', 40000), ('mesh', 400000), ('shapevec', 1000)
		) AS inputs (type, cost)
	LOOP
		FOR form IN
			SELECT * FROM (VALUES
				('text', 'DEFAULT ''default''', 'STABLE'), ('shape_classifier', '', 'IMMUTABLE')
			) AS forms (type, fallback, volatility)
		LOOP
			EXECUTE pg_catalog.format($sql$
				CREATE FUNCTION predict(input %1$s, model %3$s %4$s) RETURNS text
					AS 'MODULE_PATHNAME', 'pgshape_predict' LANGUAGE C %5$s STRICT PARALLEL SAFE
					COST %2$s;
				CREATE FUNCTION scores(input %1$s, model %3$s %4$s) RETURNS shape_scores
					AS 'MODULE_PATHNAME', 'pgshape_scores' LANGUAGE C %5$s STRICT PARALLEL SAFE
					COST %2$s;
				COMMENT ON FUNCTION predict(%1$s, %3$s) IS 'the most probable label';
				COMMENT ON FUNCTION scores(%1$s, %3$s) IS 'a probability for each label';
			$sql$, input.type, input.cost, form.type, form.fallback, form.volatility);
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
				CREATE FUNCTION classify_add(shape_pool, input %1$s %3$s) RETURNS shape_pool
					AS 'MODULE_PATHNAME', 'pgshape_classify_add' LANGUAGE C %4$s STRICT PARALLEL SAFE
					COST %2$s;
				CREATE AGGREGATE classify(input %1$s %3$s) (
					SFUNC = classify_add, STYPE = shape_pool, INITCOND = '', SSPACE = 1024,
					COMBINEFUNC = pool_scores_combine, FINALFUNC = classify_final, PARALLEL = SAFE
				);
				COMMENT ON FUNCTION classify_add(shape_pool, %1$s %3$s) IS 'part of classify()';
				COMMENT ON AGGREGATE classify(%1$s %3$s) IS 'one label for all rows of the group';
			$sql$, input.type, input.cost, form.arguments, form.volatility);
		END LOOP;
	END LOOP;
END
$$;
