
CREATE TYPE shape_classifier;

CREATE FUNCTION shape_classifier_in(cstring) RETURNS shape_classifier
	AS 'MODULE_PATHNAME', 'pgshape_shape_classifier_in' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION shape_classifier_out(shape_classifier) RETURNS cstring
	AS 'MODULE_PATHNAME', 'pgshape_value_out' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION shape_classifier_recv(internal) RETURNS shape_classifier
	AS 'MODULE_PATHNAME', 'pgshape_shape_classifier_recv' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION shape_classifier_send(shape_classifier) RETURNS bytea
	AS 'MODULE_PATHNAME', 'pgshape_value_send' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;

CREATE TYPE shape_classifier (
	INPUT = shape_classifier_in, OUTPUT = shape_classifier_out,
	RECEIVE = shape_classifier_recv, SEND = shape_classifier_send,
	ALIGNMENT = int4, STORAGE = external
);

COMMENT ON TYPE shape_classifier IS 'a trained classifier, with its labels and its encoder';
COMMENT ON FUNCTION shape_classifier_in(cstring) IS 'text input';
COMMENT ON FUNCTION shape_classifier_out(shape_classifier) IS 'text output';
COMMENT ON FUNCTION shape_classifier_recv(internal) IS 'binary input';
COMMENT ON FUNCTION shape_classifier_send(shape_classifier) IS 'binary output';
