
CREATE TYPE depth_image;

CREATE FUNCTION depth_image_in(cstring) RETURNS depth_image
	AS 'MODULE_PATHNAME', 'pgshape_depth_image_in' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION depth_image_out(depth_image) RETURNS cstring
	AS 'MODULE_PATHNAME', 'pgshape_value_out' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION depth_image_recv(internal) RETURNS depth_image
	AS 'MODULE_PATHNAME', 'pgshape_depth_image_recv' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION depth_image_send(depth_image) RETURNS bytea
	AS 'MODULE_PATHNAME', 'pgshape_value_send' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;

-- As the preferred type, it is what an untyped parameter means in predict($1).
CREATE TYPE depth_image (
	INPUT = depth_image_in, OUTPUT = depth_image_out,
	RECEIVE = depth_image_recv, SEND = depth_image_send,
	ALIGNMENT = int4, STORAGE = external, PREFERRED = true
);

COMMENT ON TYPE depth_image IS 'distances from a camera, with what is known of that camera';
COMMENT ON FUNCTION depth_image_in(cstring) IS 'text input';
COMMENT ON FUNCTION depth_image_out(depth_image) IS 'text output';
COMMENT ON FUNCTION depth_image_recv(internal) IS 'binary input';
COMMENT ON FUNCTION depth_image_send(depth_image) IS 'binary output';
