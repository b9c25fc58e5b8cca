
CREATE TYPE confusion_matrix;

CREATE FUNCTION confusion_matrix_in(cstring) RETURNS confusion_matrix
	AS 'MODULE_PATHNAME', 'pgshape_confusion_matrix_in' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION confusion_matrix_out(confusion_matrix) RETURNS cstring
	AS 'MODULE_PATHNAME', 'pgshape_confusion_matrix_out' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION confusion_matrix_recv(internal) RETURNS confusion_matrix
	AS 'MODULE_PATHNAME', 'pgshape_confusion_matrix_recv' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION confusion_matrix_send(confusion_matrix) RETURNS bytea
	AS 'MODULE_PATHNAME', 'pgshape_value_send' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;

CREATE TYPE confusion_matrix (
	INPUT = confusion_matrix_in, OUTPUT = confusion_matrix_out,
	RECEIVE = confusion_matrix_recv, SEND = confusion_matrix_send,
	ALIGNMENT = int4, STORAGE = extended
);

COMMENT ON TYPE confusion_matrix IS 'how often each true label met each predicted one';
COMMENT ON FUNCTION confusion_matrix_in(cstring) IS 'text input';
COMMENT ON FUNCTION confusion_matrix_out(confusion_matrix) IS 'text output';
COMMENT ON FUNCTION confusion_matrix_recv(internal) IS 'binary input';
COMMENT ON FUNCTION confusion_matrix_send(confusion_matrix) IS 'binary output';

CREATE FUNCTION unnest(matrix confusion_matrix)
	RETURNS TABLE (truth text, predicted text, count bigint)
	AS 'MODULE_PATHNAME', 'pgshape_confusion_unnest' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE
	COST 500 ROWS 100;
COMMENT ON FUNCTION unnest(confusion_matrix) IS 'the cells that are not zero';

CREATE FUNCTION confusion_add(confusion_matrix, text, text) RETURNS confusion_matrix
	AS 'MODULE_PATHNAME', 'pgshape_confusion_add' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 5;
CREATE FUNCTION confusion_combine(confusion_matrix, confusion_matrix) RETURNS confusion_matrix
	AS 'MODULE_PATHNAME', 'pgshape_confusion_combine' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE
	COST 200;

CREATE AGGREGATE confusion(truth text, predicted text) (
	SFUNC = confusion_add, STYPE = confusion_matrix, SSPACE = 4096,
	COMBINEFUNC = confusion_combine, PARALLEL = SAFE
);

COMMENT ON FUNCTION confusion_add(confusion_matrix, text, text) IS 'part of confusion()';
COMMENT ON FUNCTION confusion_combine(confusion_matrix, confusion_matrix) IS 'part of confusion()';
COMMENT ON AGGREGATE confusion(text, text) IS 'how often each true label met each predicted one';

CREATE FUNCTION accuracy_add(bigint[], text, text) RETURNS bigint[]
	AS 'MODULE_PATHNAME', 'pgshape_accuracy_add' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 2;
CREATE FUNCTION accuracy_final(state bigint[]) RETURNS float8
	LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
	RETURN state[2]::float8 / nullif(state[1]::float8, 0::float8);

CREATE AGGREGATE accuracy(truth text, predicted text) (
	SFUNC = accuracy_add, STYPE = bigint[], INITCOND = '{0,0}',
	COMBINEFUNC = int4_avg_combine, FINALFUNC = accuracy_final, PARALLEL = SAFE
);

COMMENT ON FUNCTION accuracy_add(bigint[], text, text) IS 'part of accuracy()';
COMMENT ON FUNCTION accuracy_final(bigint[]) IS 'part of accuracy()';
COMMENT ON AGGREGATE accuracy(text, text) IS
	'the share of right predictions, with NULL ones counted wrong';
