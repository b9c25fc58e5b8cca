
DO $$
DECLARE
	input text;
	cost int;
	model text;
	volatility text;
BEGIN
	FOREACH input IN ARRAY ARRAY['mesh', 'depth_image', 'photo'] LOOP
		EXECUTE pg_catalog.format($sql$
			CREATE FUNCTION train_encoder_add(internal, %1$s) RETURNS internal
				AS 'MODULE_PATHNAME', 'pgshape_train_encoder_add' LANGUAGE C IMMUTABLE PARALLEL SAFE
				COST 500;
			CREATE AGGREGATE train_encoder(%1$s) (
				SFUNC = train_encoder_add, STYPE = internal, SSPACE = 1000000000,
				FINALFUNC = train_encoder_final, FINALFUNC_MODIFY = READ_WRITE, PARALLEL = SAFE
			);
			COMMENT ON FUNCTION train_encoder_add(internal, %1$s) IS 'part of train_encoder()';
			COMMENT ON AGGREGATE train_encoder(%1$s) IS
				'an encoder that brings the rows of each label together';
		$sql$, pg_catalog.format('input %s, options jsonb, label text', input));
	END LOOP;

	FOR input, cost IN VALUES ('depth_image', 20000), ('mesh', 500000) LOOP
		FOR model, volatility IN
			VALUES ('', 'IMMUTABLE'), (', model text', 'STABLE'), (', model shape_encoder', 'IMMUTABLE')
		LOOP
			EXECUTE pg_catalog.format($sql$
				CREATE FUNCTION embed_views(input %1$s%2$s) RETURNS shapevec
					AS 'MODULE_PATHNAME', 'pgshape_embed_views' LANGUAGE C %3$s STRICT PARALLEL SAFE
					COST %4$s;
				COMMENT ON FUNCTION embed_views(input %1$s%2$s) IS
					'a short vector for each view of an input, all in one value; by default from v2';
			$sql$, input, model, volatility, cost);
		END LOOP;
	END LOOP;
END
$$;

CREATE FUNCTION view_distance(a shapevec, b shapevec) RETURNS float8
	AS 'MODULE_PATHNAME', 'pgshape_view_distance' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200;
COMMENT ON FUNCTION view_distance(shapevec, shapevec) IS
	'how far two results of embed_views() are, each view from the nearest of the other';

CREATE FUNCTION rerank(query shapevec, query_views shapevec, ids anyarray, candidates shapevec[], views shapevec[])
RETURNS TABLE (id anyelement, distance float8)
AS 'MODULE_PATHNAME', 'pgshape_rerank_with_views' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 200000 ROWS 200;
COMMENT ON FUNCTION rerank(shapevec, shapevec, anyarray, shapevec[], shapevec[])
IS 'a query''s nearest candidates, compared by their surfaces and views and then on their neighbour graph; best first';

CREATE FUNCTION rerank_by_depth(query depth_image, ids anyarray, meshes mesh[])
RETURNS TABLE (id anyelement, distance float8)
AS 'MODULE_PATHNAME', 'pgshape_rerank_by_depth' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 8000000 ROWS 20;
COMMENT ON FUNCTION rerank_by_depth(depth_image, anyarray, mesh[])
IS 'the meshes that an object in a depth image may be, given likeliest first, by how well it lies on each; best first';

CREATE OR REPLACE FUNCTION model_info(model text) RETURNS jsonb
LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE COST 900 SET search_path = @extschema@, pg_temp AS $$
DECLARE
	info jsonb := coalesce(
		(SELECT model_info(m.classifier) FROM shape_classifiers m WHERE m.name = $1),
		(SELECT model_info(m.encoder) FROM shape_encoders m WHERE m.name = $1),
		CASE WHEN $1 IN ('v1', 'v2') THEN model_info(builtin_encoder($1)) END,
		(SELECT model_info(m.locator) FROM shape_locators m WHERE m.name = $1));
BEGIN
	IF info IS NULL THEN
		RAISE 'no classifier, encoder or locator is named "%"', $1 USING ERRCODE = 'undefined_object';
	END IF;
	RETURN info;
END
$$;
COMMENT ON FUNCTION model_info(text) IS 'about the classifier of that name, or else the encoder, or else the locator';
