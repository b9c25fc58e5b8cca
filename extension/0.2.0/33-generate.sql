
CREATE FUNCTION generate_mesh(seed bigint, family text, relative bigint) RETURNS mesh
	AS 'MODULE_PATHNAME', 'pgshape_generate_mesh' LANGUAGE C IMMUTABLE PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION generate_mesh(bigint, text, bigint) IS
	'a made-up shape with the same features as that of the seed, in other proportions';

CREATE FUNCTION mesh_families(edition int) RETURNS TABLE (family text)
	AS 'MODULE_PATHNAME', 'pgshape_mesh_families' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE ROWS 135;
COMMENT ON FUNCTION mesh_families(int) IS 'the families of an edition of generate_mesh; 2 has all';
