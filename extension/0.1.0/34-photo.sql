
CREATE FUNCTION photo_read(data bytea, size integer DEFAULT 0, background text DEFAULT 'white')
	RETURNS photo AS 'MODULE_PATHNAME', 'pgshape_photo_read'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20000;
COMMENT ON FUNCTION photo_read(bytea, integer, text) IS
	'reads a PNG, JPEG, PPM or PGM file, shrunk so that no side is longer than size unless that is 0';

CREATE FUNCTION photo_write(photo photo, format text DEFAULT 'png') RETURNS bytea
	AS 'MODULE_PATHNAME', 'pgshape_photo_write' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 40000;
COMMENT ON FUNCTION photo_write(photo, text) IS 'a photo as a PNG file';

CREATE FUNCTION photo_width(photo photo) RETURNS integer
	AS 'MODULE_PATHNAME', 'pgshape_photo_width' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION photo_width(photo) IS 'width in pixels';

CREATE FUNCTION photo_height(photo photo) RETURNS integer
	AS 'MODULE_PATHNAME', 'pgshape_photo_height' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION photo_height(photo) IS 'height in pixels';

CREATE FUNCTION photo_pixels(photo photo) RETURNS bytea
	AS 'MODULE_PATHNAME', 'pgshape_photo_pixels' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 500;
COMMENT ON FUNCTION photo_pixels(photo) IS
	'red, green and blue bytes of each pixel, row by row from the top left';
