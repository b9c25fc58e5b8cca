
CREATE FUNCTION render_views(
	mesh mesh, views integer DEFAULT 20, size integer DEFAULT 256, seed bigint DEFAULT 0,
	roll text DEFAULT 'upright', up text DEFAULT 'y', layout text DEFAULT 'even',
	extra jsonb DEFAULT NULL)
	RETURNS TABLE (view integer, depth depth_image)
	AS 'MODULE_PATHNAME', 'pgshape_render_views'
	LANGUAGE C IMMUTABLE PARALLEL SAFE COST 100000 ROWS 20;
COMMENT ON FUNCTION render_views(mesh, int, int, bigint, text, text, text, jsonb) IS
	'orthographic depth views of a mesh, numbered from 1';

CREATE FUNCTION thumbnail(mesh mesh, size integer DEFAULT 256, up text DEFAULT 'y') RETURNS bytea
	AS 'MODULE_PATHNAME', 'pgshape_mesh_thumbnail'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200000;
COMMENT ON FUNCTION thumbnail(mesh, integer, text) IS 'a shaded picture, as a PNG file';

CREATE FUNCTION thumbnail(depth depth_image, size integer DEFAULT 256) RETURNS bytea
	AS 'MODULE_PATHNAME', 'pgshape_depth_thumbnail'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100000;
COMMENT ON FUNCTION thumbnail(depth_image, integer) IS 'a shaded picture, as a PNG file';
