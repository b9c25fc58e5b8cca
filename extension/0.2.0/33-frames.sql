
CREATE FUNCTION depth_crop(depth depth_image, box integer[]) RETURNS depth_image
	AS 'MODULE_PATHNAME', 'pgshape_depth_crop' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 4000;
COMMENT ON FUNCTION depth_crop(depth_image, integer[]) IS
	'the pixels in a box {left, top, right, bottom}, with the camera moved to match';

CREATE FUNCTION depth_mask(depth depth_image, mask bytea, mask_label integer DEFAULT NULL)
	RETURNS depth_image AS 'MODULE_PATHNAME', 'pgshape_depth_mask'
	LANGUAGE C IMMUTABLE PARALLEL SAFE COST 40000;
COMMENT ON FUNCTION depth_mask(depth_image, bytea, integer) IS
	'the pixels where an image file is not black, or has this label';

CREATE FUNCTION depth_clip(depth depth_image, near float8 DEFAULT NULL, far float8 DEFAULT NULL)
	RETURNS depth_image AS 'MODULE_PATHNAME', 'pgshape_depth_clip'
	LANGUAGE C IMMUTABLE PARALLEL SAFE COST 10000;
COMMENT ON FUNCTION depth_clip(depth_image, float8, float8) IS
	'the pixels whose distances lie in a range';

-- An overload of depth_objects() would make calls with an untyped second argument ambiguous.
CREATE FUNCTION depth_object_boxes(
	depth depth_image, min_height float8 DEFAULT NULL, gap float8 DEFAULT NULL,
	min_pixels integer DEFAULT NULL, near float8 DEFAULT NULL, far float8 DEFAULT NULL,
	split boolean DEFAULT NULL, extra jsonb DEFAULT NULL)
	RETURNS TABLE (
		object integer, crop depth_image, box integer[], centre float8[], extent float8[],
		axes float8[])
	AS 'MODULE_PATHNAME', 'pgshape_depth_objects'
	LANGUAGE C IMMUTABLE PARALLEL SAFE COST 80000 ROWS 5;
COMMENT ON FUNCTION depth_object_boxes(
	depth_image, float8, float8, int, float8, float8, boolean, jsonb
) IS 'the rows of depth_objects(), with the axes of each box';
