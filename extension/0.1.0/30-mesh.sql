
CREATE FUNCTION mesh_read(data bytea, format text DEFAULT NULL) RETURNS mesh
	AS 'MODULE_PATHNAME', 'pgshape_mesh_read'
	LANGUAGE C IMMUTABLE PARALLEL SAFE COST 20000;
COMMENT ON FUNCTION mesh_read(bytea, text) IS
	'the mesh in a file; the format comes from the content unless given';

CREATE FUNCTION mesh_try_read(data bytea, format text DEFAULT NULL, OUT mesh mesh, OUT error text)
	AS 'MODULE_PATHNAME', 'pgshape_mesh_try_read'
	LANGUAGE C IMMUTABLE PARALLEL SAFE COST 20000;
COMMENT ON FUNCTION mesh_try_read(bytea, text) IS
	'as mesh_read, but a bad file gives its error as text';

CREATE FUNCTION mesh_write(mesh mesh, format text) RETURNS bytea
	AS 'MODULE_PATHNAME', 'pgshape_mesh_write'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20000;
COMMENT ON FUNCTION mesh_write(mesh, text) IS 'a mesh as an STL, PLY, OBJ or OFF file';

CREATE FUNCTION mesh_from_arrays(vertices float8[], faces int[]) RETURNS mesh
	AS 'MODULE_PATHNAME', 'pgshape_mesh_from_arrays'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 4000;
COMMENT ON FUNCTION mesh_from_arrays(float8[], int[]) IS
	'a mesh from rows of x, y, z and rows of vertex numbers, which start at 1';

CREATE FUNCTION mesh_vertices(mesh mesh) RETURNS float8[]
	AS 'MODULE_PATHNAME', 'pgshape_mesh_vertices'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION mesh_vertices(mesh) IS 'a row of x, y, z for each vertex';

CREATE FUNCTION mesh_faces(mesh mesh) RETURNS int[]
	AS 'MODULE_PATHNAME', 'pgshape_mesh_faces'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION mesh_faces(mesh) IS 'a row of three vertex numbers for each triangle';

CREATE FUNCTION mesh_transform(mesh mesh, matrix float8[]) RETURNS mesh
	AS 'MODULE_PATHNAME', 'pgshape_mesh_transform'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 4000;
COMMENT ON FUNCTION mesh_transform(mesh, float8[]) IS 'a mesh mapped by a 3x3 or 4x4 matrix';

CREATE FUNCTION mesh_triangles(mesh mesh) RETURNS int
	AS 'MODULE_PATHNAME', 'pgshape_mesh_triangles'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION mesh_triangles(mesh) IS 'the number of triangles';

CREATE FUNCTION mesh_area(mesh mesh) RETURNS float8
	AS 'MODULE_PATHNAME', 'pgshape_mesh_area'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 3000;
COMMENT ON FUNCTION mesh_area(mesh) IS 'the surface area';

CREATE FUNCTION mesh_volume(mesh mesh) RETURNS float8
	AS 'MODULE_PATHNAME', 'pgshape_mesh_volume'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20000;
COMMENT ON FUNCTION mesh_volume(mesh) IS 'the enclosed volume, or NULL for an open mesh';

CREATE FUNCTION mesh_bounds(mesh mesh) RETURNS float8[]
	AS 'MODULE_PATHNAME', 'pgshape_mesh_bounds'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION mesh_bounds(mesh) IS 'the least x, y and z, and then the greatest';

CREATE FUNCTION mesh_unit(mesh mesh) RETURNS text
	AS 'MODULE_PATHNAME', 'pgshape_mesh_unit'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION mesh_unit(mesh) IS 'the unit of length that the file named, or NULL';
