
CREATE FUNCTION mesh_compare(
	a mesh, b mesh, OUT deviation float8, OUT scale float8, OUT mirrored boolean)
	AS 'MODULE_PATHNAME', 'pgshape_mesh_compare'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000000;
COMMENT ON FUNCTION mesh_compare(mesh, mesh) IS
	'how far two meshes differ after the best alignment';
