
CREATE FUNCTION generate_mesh(seed bigint, family text DEFAULT NULL) RETURNS mesh
	AS 'MODULE_PATHNAME', 'pgshape_generate_mesh' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION generate_mesh(bigint, text) IS
	'a made-up shape; with no family, the seed picks one';

CREATE FUNCTION mesh_families() RETURNS TABLE (family text)
	AS 'MODULE_PATHNAME', 'pgshape_mesh_families' LANGUAGE C IMMUTABLE PARALLEL SAFE ROWS 80;
COMMENT ON FUNCTION mesh_families() IS 'the families that generate_mesh can make';
