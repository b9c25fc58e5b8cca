
CREATE FUNCTION classifier_options(
	method text DEFAULT NULL,
	multiclass text DEFAULT NULL,
	encoder text DEFAULT NULL,
	c float8 DEFAULT NULL,
	k int DEFAULT NULL,
	views int DEFAULT NULL,
	upright boolean DEFAULT NULL,
	up text DEFAULT NULL,
	seed bigint DEFAULT NULL,
	bias_multiplier float8 DEFAULT NULL,
	epsilon float8 DEFAULT NULL,
	max_passes int DEFAULT NULL,
	sigma float8 DEFAULT NULL,
	metric text DEFAULT NULL,
	hidden int DEFAULT NULL,
	epochs int DEFAULT NULL,
	preset text DEFAULT NULL,
	keypoints text DEFAULT NULL,
	descriptor text DEFAULT NULL,
	encoding text DEFAULT NULL,
	words int DEFAULT NULL,
	pca int DEFAULT NULL,
	dims int DEFAULT NULL,
	extra jsonb DEFAULT NULL
) RETURNS jsonb
	AS 'MODULE_PATHNAME', 'pgshape_classifier_options' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 200;
COMMENT ON FUNCTION classifier_options(
	text, text, text, float8, int, int, boolean, text, bigint, float8, float8, int, float8, text,
	int, int, text, text, text, text, int, int, int, jsonb
) IS 'checked options for train_classifier()';

-- Its true cost is the same in every plan, and would only set off JIT compilation.
CREATE FUNCTION train_classifier_final(internal) RETURNS shape_classifier
	AS 'MODULE_PATHNAME', 'pgshape_train_classifier_final' LANGUAGE C STABLE STRICT PARALLEL SAFE
	COST 900;
COMMENT ON FUNCTION train_classifier_final(internal) IS 'part of train_classifier()';

-- The state is declared large, so that GROUP BY trains one group at a time. A window would keep its
-- temporary files open, and READ_WRITE refuses that use.
DO $$
DECLARE
	input text;
	rest text;
BEGIN
	FOREACH input IN ARRAY ARRAY['mesh', 'depth_image', 'photo', 'shapevec'] LOOP
		FOREACH rest IN ARRAY ARRAY['', ', options jsonb', ', options jsonb, shape_id text'] LOOP
			EXECUTE pg_catalog.format($sql$
				CREATE FUNCTION train_classifier_add(internal, %1$s) RETURNS internal
					AS 'MODULE_PATHNAME', 'pgshape_train_classifier_add' LANGUAGE C STABLE
					PARALLEL SAFE COST 500;
				CREATE AGGREGATE train_classifier(%1$s) (
					SFUNC = train_classifier_add, STYPE = internal, SSPACE = 1000000000,
					FINALFUNC = train_classifier_final, FINALFUNC_MODIFY = READ_WRITE, PARALLEL = SAFE
				);
				COMMENT ON FUNCTION train_classifier_add(internal, %1$s) IS
					'part of train_classifier()';
				COMMENT ON AGGREGATE train_classifier(%1$s) IS
					'a classifier trained on all rows of the group';
			$sql$, pg_catalog.format('input %s, label text%s', input, rest));
		END LOOP;
	END LOOP;
END
$$;

CREATE FUNCTION model_info(model shape_classifier) RETURNS jsonb
	AS 'MODULE_PATHNAME', 'pgshape_classifier_info' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 900;
COMMENT ON FUNCTION model_info(shape_classifier) IS
	'a classifier''s options, sizes, labels, encoder and convergence';

CREATE FUNCTION model_info(model text) RETURNS jsonb
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE COST 900 SET search_path = @extschema@, pg_temp AS $$
DECLARE
	info jsonb := coalesce(
		(SELECT model_info(m.classifier) FROM shape_classifiers m WHERE m.name = $1),
		(SELECT model_info(m.encoder) FROM shape_encoders m WHERE m.name = $1),
		CASE $1 WHEN 'v1' THEN model_info(builtin_encoder($1)) END);
BEGIN
	IF info IS NULL THEN
		RAISE 'no classifier or encoder is named "%"', $1 USING ERRCODE = 'undefined_object';
	END IF;
	RETURN info;
END
$$;
COMMENT ON FUNCTION model_info(text) IS 'about the classifier of that name, or else the encoder';

DO $$
DECLARE
	form text[];
BEGIN
	FOREACH form SLICE 1 IN ARRAY ARRAY[['text', 'STABLE'], ['shape_classifier', 'IMMUTABLE']] LOOP
		EXECUTE pg_catalog.format($sql$
			CREATE FUNCTION classifier_weights(model %1$s)
				RETURNS TABLE (label text, rival text, bias real, weights real[])
				AS 'MODULE_PATHNAME', 'pgshape_classifier_weights' LANGUAGE C %2$s STRICT
				PARALLEL SAFE COST 900 ROWS 20;
			CREATE FUNCTION classifier_encoder(model %1$s) RETURNS shape_encoder
				AS 'MODULE_PATHNAME', 'pgshape_classifier_encoder' LANGUAGE C %2$s STRICT
				PARALLEL SAFE COST 900;
			COMMENT ON FUNCTION classifier_weights(%1$s) IS 'the hyperplanes of a linear SVM';
			COMMENT ON FUNCTION classifier_encoder(%1$s) IS
				'the encoder inside a classifier; NULL if it has none';
		$sql$, VARIADIC form);
	END LOOP;
END
$$;
