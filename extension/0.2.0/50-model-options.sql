
CREATE FUNCTION model_options()
	RETURNS TABLE (model text, option text, chosen_by text, method text, allowed text)
	AS 'MODULE_PATHNAME', 'pgshape_model_options' LANGUAGE C STABLE PARALLEL SAFE COST 900 ROWS 100;
COMMENT ON FUNCTION model_options() IS
	'every option of encoders and classifiers, with its method and its values';
