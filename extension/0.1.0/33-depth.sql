
CREATE FUNCTION depth_read(
	data bytea, format text DEFAULT NULL, scale float8 DEFAULT NULL,
	fx float8 DEFAULT NULL, fy float8 DEFAULT NULL, cx float8 DEFAULT NULL, cy float8 DEFAULT NULL,
	mask bytea DEFAULT NULL, width integer DEFAULT NULL, height integer DEFAULT NULL,
	mask_label integer DEFAULT NULL, black float8 DEFAULT NULL, white float8 DEFAULT NULL,
	pixel_size float8 DEFAULT NULL, isolated boolean DEFAULT NULL, extra jsonb DEFAULT NULL)
	RETURNS depth_image AS 'MODULE_PATHNAME', 'pgshape_depth_read'
	LANGUAGE C IMMUTABLE PARALLEL SAFE COST 80000;
COMMENT ON FUNCTION depth_read(
	bytea, text, float8, float8, float8, float8, float8, bytea, int, int, int, float8, float8,
	float8, boolean, jsonb
) IS 'the depth image in a file; scale is in units per metre';

CREATE FUNCTION depth_write(depth depth_image, format text, scale float8 DEFAULT NULL)
	RETURNS bytea AS 'MODULE_PATHNAME', 'pgshape_depth_write'
	LANGUAGE C IMMUTABLE PARALLEL SAFE COST 80000;
COMMENT ON FUNCTION depth_write(depth_image, text, float8) IS
	'a depth image as a PNG, .npy, PGM, PFM or raw z16 file';

CREATE FUNCTION depth_from_array(
	distances float8[], scale float8 DEFAULT NULL,
	fx float8 DEFAULT NULL, fy float8 DEFAULT NULL, cx float8 DEFAULT NULL, cy float8 DEFAULT NULL,
	pixel_size float8 DEFAULT NULL, isolated boolean DEFAULT NULL, extra jsonb DEFAULT NULL)
	RETURNS depth_image AS 'MODULE_PATHNAME', 'pgshape_depth_from_array'
	LANGUAGE C IMMUTABLE PARALLEL SAFE COST 4000;
COMMENT ON FUNCTION depth_from_array(
	float8[], float8, float8, float8, float8, float8, float8, boolean, jsonb
) IS 'a depth image from rows of distances';

CREATE FUNCTION depth_to_array(depth depth_image) RETURNS real[]
	AS 'MODULE_PATHNAME', 'pgshape_depth_to_array'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION depth_to_array(depth_image) IS
	'rows of distances, with 0 where there is no data';

CREATE FUNCTION depth_width(depth depth_image) RETURNS integer
	AS 'MODULE_PATHNAME', 'pgshape_depth_width' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION depth_width(depth_image) IS 'the number of columns';

CREATE FUNCTION depth_height(depth depth_image) RETURNS integer
	AS 'MODULE_PATHNAME', 'pgshape_depth_height' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION depth_height(depth_image) IS 'the number of rows';

CREATE FUNCTION depth_pixels(depth depth_image) RETURNS integer
	AS 'MODULE_PATHNAME', 'pgshape_depth_pixels' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000;
COMMENT ON FUNCTION depth_pixels(depth_image) IS 'the number of pixels with data';

CREATE FUNCTION depth_camera(
	depth depth_image, OUT projection text, OUT fx real, OUT fy real, OUT cx real, OUT cy real,
	OUT pixel_size real)
	AS 'MODULE_PATHNAME', 'pgshape_depth_camera' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION depth_camera(depth_image) IS 'what is known of the camera';

CREATE FUNCTION depth_rectify(depth depth_image) RETURNS depth_image
	AS 'MODULE_PATHNAME', 'pgshape_depth_rectify'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000;
COMMENT ON FUNCTION depth_rectify(depth_image) IS
	'the clean orthographic view of the one object in a sensor''s image, as encoders see it';

CREATE FUNCTION depth_objects(
	depth depth_image, min_height float8 DEFAULT NULL, gap float8 DEFAULT NULL,
	min_pixels integer DEFAULT NULL, extra jsonb DEFAULT NULL)
	RETURNS TABLE (object integer, crop depth_image, box integer[], centre float8[], extent float8[])
	AS 'MODULE_PATHNAME', 'pgshape_depth_objects'
	LANGUAGE C IMMUTABLE PARALLEL SAFE COST 80000 ROWS 5;
COMMENT ON FUNCTION depth_objects(depth_image, float8, float8, int, jsonb) IS
	'the objects on a table or floor, largest first';
