
CREATE TYPE shape_locator;

CREATE FUNCTION shape_locator_in(cstring) RETURNS shape_locator
	AS 'MODULE_PATHNAME', 'pgshape_shape_locator_in' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION shape_locator_out(shape_locator) RETURNS cstring
	AS 'MODULE_PATHNAME', 'pgshape_value_out' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION shape_locator_recv(internal) RETURNS shape_locator
	AS 'MODULE_PATHNAME', 'pgshape_shape_locator_recv' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION shape_locator_send(shape_locator) RETURNS bytea
	AS 'MODULE_PATHNAME', 'pgshape_value_send' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;

CREATE TYPE shape_locator (
	INPUT = shape_locator_in, OUTPUT = shape_locator_out,
	RECEIVE = shape_locator_recv, SEND = shape_locator_send,
	ALIGNMENT = int4, STORAGE = external
);

COMMENT ON TYPE shape_locator IS 'labelled meshes to find in depth frames';
COMMENT ON FUNCTION shape_locator_in(cstring) IS 'text input';
COMMENT ON FUNCTION shape_locator_out(shape_locator) IS 'text output';
COMMENT ON FUNCTION shape_locator_recv(internal) IS 'binary input';
COMMENT ON FUNCTION shape_locator_send(shape_locator) IS 'binary output';
