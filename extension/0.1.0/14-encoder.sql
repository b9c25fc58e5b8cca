
CREATE TYPE shape_encoder;

CREATE FUNCTION shape_encoder_in(cstring) RETURNS shape_encoder
	AS 'MODULE_PATHNAME', 'pgshape_shape_encoder_in' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION shape_encoder_out(shape_encoder) RETURNS cstring
	AS 'MODULE_PATHNAME', 'pgshape_value_out' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION shape_encoder_recv(internal) RETURNS shape_encoder
	AS 'MODULE_PATHNAME', 'pgshape_shape_encoder_recv' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION shape_encoder_send(shape_encoder) RETURNS bytea
	AS 'MODULE_PATHNAME', 'pgshape_value_send' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;

CREATE TYPE shape_encoder (
	INPUT = shape_encoder_in, OUTPUT = shape_encoder_out,
	RECEIVE = shape_encoder_recv, SEND = shape_encoder_send,
	ALIGNMENT = int4, STORAGE = external
);

COMMENT ON TYPE shape_encoder IS 'a recipe for vectors, with its PCA and codebooks';
COMMENT ON FUNCTION shape_encoder_in(cstring) IS 'text input';
COMMENT ON FUNCTION shape_encoder_out(shape_encoder) IS 'text output';
COMMENT ON FUNCTION shape_encoder_recv(internal) IS 'binary input';
COMMENT ON FUNCTION shape_encoder_send(shape_encoder) IS 'binary output';
