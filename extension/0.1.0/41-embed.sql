
-- Each function exists for the three kinds of input. A mesh costs as much as its views.
DO $$
DECLARE
	input text;
	cost int;
	model text;
	volatility text;
BEGIN
	FOR input, cost IN VALUES ('depth_image', 20000), ('photo', 20000), ('mesh', 400000) LOOP
		EXECUTE pg_catalog.format($sql$
			CREATE FUNCTION embed(input %1$s) RETURNS shapevec
				AS 'MODULE_PATHNAME', 'pgshape_embed' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST %2$s;
			COMMENT ON FUNCTION embed(%1$s) IS 'the vector that the built-in encoder v1 gives an input';
		$sql$, input, cost);

		FOR model, volatility IN VALUES ('text', 'STABLE'), ('shape_encoder', 'IMMUTABLE') LOOP
			EXECUTE pg_catalog.format($sql$
				CREATE FUNCTION embed(input %1$s, model %2$s) RETURNS shapevec
					AS 'MODULE_PATHNAME', 'pgshape_embed' LANGUAGE C %3$s STRICT PARALLEL SAFE COST %4$s;
				COMMENT ON FUNCTION embed(%1$s, %2$s) IS 'the vector that an encoder gives an input';

				CREATE FUNCTION training_vectors(input %1$s, model %2$s, views int DEFAULT 100)
					RETURNS SETOF shapevec
					AS 'MODULE_PATHNAME', 'pgshape_training_vectors' LANGUAGE C %3$s STRICT
					PARALLEL SAFE COST %4$s ROWS 100;
				COMMENT ON FUNCTION training_vectors(%1$s, %2$s, int) IS
					'vectors of the views that train_classifier() would take of an input';
			$sql$, input, model, volatility, cost);
		END LOOP;

		EXECUTE pg_catalog.format($sql$
			CREATE FUNCTION keypoints(input %1$s, options jsonb DEFAULT '{}') RETURNS TABLE (%3$s)
				AS 'MODULE_PATHNAME', 'pgshape_keypoints' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE
				COST %2$s ROWS 500;
			COMMENT ON FUNCTION keypoints(%1$s, jsonb) IS 'the places that a recipe describes';

			CREATE FUNCTION descriptors(input %1$s, options jsonb DEFAULT '{}')
				RETURNS TABLE (%3$s, descriptor real[])
				AS 'MODULE_PATHNAME', 'pgshape_descriptors' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE
				COST %2$s ROWS 500;
			COMMENT ON FUNCTION descriptors(%1$s, jsonb) IS
				'a recipe''s keypoints and their descriptors, before anything is learned';

			CREATE FUNCTION encoder_descriptors(input %1$s, model shape_encoder)
				RETURNS TABLE (%3$s, descriptor real[])
				AS 'MODULE_PATHNAME', 'pgshape_encoder_descriptors' LANGUAGE C IMMUTABLE STRICT
				PARALLEL SAFE COST %2$s ROWS 500;
			COMMENT ON FUNCTION encoder_descriptors(%1$s, shape_encoder) IS
				'the descriptors that meet an encoder''s codebook';
		$sql$, input, cost, 'view int, channel int, x real, y real, scale real, angle real, response real');
	END LOOP;
END
$$;

CREATE FUNCTION builtin_encoder(name text DEFAULT 'v1') RETURNS shape_encoder
	AS 'MODULE_PATHNAME', 'pgshape_builtin_encoder' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 900;
COMMENT ON FUNCTION builtin_encoder(text) IS 'an encoder that comes with the extension';
