
CREATE FUNCTION encoder_options(
	preset text DEFAULT NULL,
	keypoints text DEFAULT NULL,
	descriptor text DEFAULT NULL,
	encoding text DEFAULT NULL,
	words int DEFAULT NULL,
	pca int DEFAULT NULL,
	dims int DEFAULT NULL,
	views int DEFAULT NULL,
	upright boolean DEFAULT NULL,
	seed bigint DEFAULT NULL,
	up text DEFAULT NULL,
	layout text DEFAULT NULL,
	size int DEFAULT NULL,
	step int DEFAULT NULL,
	octaves int DEFAULT NULL,
	levels int DEFAULT NULL,
	samples int DEFAULT NULL,
	extra jsonb DEFAULT NULL
) RETURNS jsonb
	AS 'MODULE_PATHNAME', 'pgshape_encoder_options' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 200;
COMMENT ON FUNCTION encoder_options(
	text, text, text, text, int, int, int, int, boolean, bigint, text, text, int, int, int,
	int, int, jsonb
) IS 'checked options for train_encoder()';

CREATE FUNCTION train_encoder_final(internal) RETURNS shape_encoder
	AS 'MODULE_PATHNAME', 'pgshape_train_encoder_final' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE
	COST 900;
COMMENT ON FUNCTION train_encoder_final(internal) IS 'part of train_encoder()';

-- The state is declared large, so that GROUP BY trains one group at a time. A window would keep its
-- temporary file open, and READ_WRITE refuses that use.
DO $$
DECLARE
	signature text;
BEGIN
	FOR signature IN
		SELECT 'input ' || input || rest
		FROM pg_catalog.unnest(ARRAY['mesh', 'depth_image', 'photo']) input,
			pg_catalog.unnest(ARRAY['', ', options jsonb']) rest
	LOOP
		EXECUTE pg_catalog.format($sql$
			CREATE FUNCTION train_encoder_add(internal, %1$s) RETURNS internal
				AS 'MODULE_PATHNAME', 'pgshape_train_encoder_add' LANGUAGE C IMMUTABLE PARALLEL SAFE
				COST 500;
			CREATE AGGREGATE train_encoder(%1$s) (
				SFUNC = train_encoder_add, STYPE = internal, SSPACE = 1000000000,
				FINALFUNC = train_encoder_final, FINALFUNC_MODIFY = READ_WRITE, PARALLEL = SAFE
			);
			COMMENT ON FUNCTION train_encoder_add(internal, %1$s) IS 'part of train_encoder()';
			COMMENT ON AGGREGATE train_encoder(%1$s) IS 'an encoder trained on all rows of the group';
		$sql$, signature);
	END LOOP;
END
$$;

CREATE FUNCTION encoder_from_arrays(
	means real[], variances real[] DEFAULT NULL, priors real[] DEFAULT NULL,
	options jsonb DEFAULT NULL, axes real[] DEFAULT NULL, centre real[] DEFAULT NULL,
	photo boolean DEFAULT false
) RETURNS shape_encoder
	AS 'MODULE_PATHNAME', 'pgshape_encoder_from_arrays' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 900;
COMMENT ON FUNCTION encoder_from_arrays(real[], real[], real[], jsonb, real[], real[], boolean) IS
	'an encoder with a codebook and PCA made elsewhere';

CREATE FUNCTION model_info(model shape_encoder) RETURNS jsonb
	AS 'MODULE_PATHNAME', 'pgshape_encoder_info' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 900;
COMMENT ON FUNCTION model_info(shape_encoder) IS 'an encoder''s recipe, sizes and convergence';

CREATE FUNCTION encoder_codebook(model shape_encoder)
	RETURNS TABLE (channel int, word int, mean real[], variance real[], prior real)
	AS 'MODULE_PATHNAME', 'pgshape_encoder_codebook' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE
	COST 900 ROWS 128;
COMMENT ON FUNCTION encoder_codebook(shape_encoder) IS 'the words of an encoder';

CREATE FUNCTION encoder_pca(model shape_encoder)
	RETURNS TABLE (channel int, component int, axis real[], centre real[])
	AS 'MODULE_PATHNAME', 'pgshape_encoder_pca' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE
	COST 900 ROWS 64;
COMMENT ON FUNCTION encoder_pca(shape_encoder) IS
	'the axes that an encoder projects descriptors on';
