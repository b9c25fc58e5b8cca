
CREATE FUNCTION simulate_frame(meshes mesh[], seed bigint DEFAULT 0, options jsonb DEFAULT NULL)
	RETURNS depth_image
	AS 'MODULE_PATHNAME', 'pgshape_simulate_frame' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 2000000;
COMMENT ON FUNCTION simulate_frame(mesh[], bigint, jsonb) IS
	'a depth camera''s frame of some of the meshes among clutter: on a table, in a pile or in a bin';

CREATE FUNCTION simulate_objects(meshes mesh[], seed bigint DEFAULT 0, options jsonb DEFAULT NULL)
	RETURNS TABLE (
		object integer, item integer, pose float8[], visible float8, crop depth_image, box integer[],
		mask bytea)
	AS 'MODULE_PATHNAME', 'pgshape_simulate_objects'
	LANGUAGE C IMMUTABLE PARALLEL SAFE COST 3000000 ROWS 9;
COMMENT ON FUNCTION simulate_objects(mesh[], bigint, jsonb) IS
	'the objects in the frame that simulate_frame() makes of the same arguments';
