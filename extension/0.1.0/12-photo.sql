
CREATE TYPE photo;

CREATE FUNCTION photo_in(cstring) RETURNS photo
	AS 'MODULE_PATHNAME', 'pgshape_photo_in' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION photo_out(photo) RETURNS cstring
	AS 'MODULE_PATHNAME', 'pgshape_value_out' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION photo_recv(internal) RETURNS photo
	AS 'MODULE_PATHNAME', 'pgshape_photo_recv' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION photo_send(photo) RETURNS bytea
	AS 'MODULE_PATHNAME', 'pgshape_value_send' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;

CREATE TYPE photo (
	INPUT = photo_in, OUTPUT = photo_out, RECEIVE = photo_recv, SEND = photo_send,
	ALIGNMENT = int4, STORAGE = external
);

COMMENT ON TYPE photo IS 'a colour image, with 8 bits each of red, green and blue';
COMMENT ON FUNCTION photo_in(cstring) IS 'text input';
COMMENT ON FUNCTION photo_out(photo) IS 'text output';
COMMENT ON FUNCTION photo_recv(internal) IS 'binary input';
COMMENT ON FUNCTION photo_send(photo) IS 'binary output';
