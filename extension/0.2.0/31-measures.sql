
CREATE FUNCTION mesh_bodies(mesh mesh) RETURNS TABLE (body integer, mesh mesh)
	AS 'MODULE_PATHNAME', 'pgshape_mesh_bodies'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 30000 ROWS 5;
COMMENT ON FUNCTION mesh_bodies(mesh) IS
	'the connected solids, numbered from 1; a cavity stays with its solid';

CREATE FUNCTION mesh_size(mesh mesh) RETURNS float8[]
	AS 'MODULE_PATHNAME', 'pgshape_mesh_size'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100000;
COMMENT ON FUNCTION mesh_size(mesh) IS
	'the sides of a tight box in any orientation, longest first';

CREATE FUNCTION mesh_centroid(mesh mesh) RETURNS float8[]
	AS 'MODULE_PATHNAME', 'pgshape_mesh_centroid'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20000;
COMMENT ON FUNCTION mesh_centroid(mesh) IS 'the centre of mass, or NULL for an open mesh';

CREATE FUNCTION mesh_inertia(mesh mesh, density float8 DEFAULT 1) RETURNS float8[]
	AS 'MODULE_PATHNAME', 'pgshape_mesh_inertia'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20000;
COMMENT ON FUNCTION mesh_inertia(mesh, float8) IS
	'the 3x3 inertia tensor about the centre of mass, or NULL for an open mesh';

CREATE FUNCTION mesh_with_unit(mesh mesh, unit text) RETURNS mesh
	AS 'MODULE_PATHNAME', 'pgshape_mesh_with_unit'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION mesh_with_unit(mesh, text) IS 'the same coordinates, stated to be in a unit';

CREATE FUNCTION mesh_to_unit(mesh mesh, unit text) RETURNS mesh
	AS 'MODULE_PATHNAME', 'pgshape_mesh_to_unit'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 4000;
COMMENT ON FUNCTION mesh_to_unit(mesh, text) IS 'a mesh converted from its own unit to another';

-- With the direction second, thumbnail(mesh, $1) would be ambiguous for an untyped parameter.
CREATE FUNCTION thumbnail(mesh mesh, size integer, up text, direction float8[]) RETURNS bytea
	AS 'MODULE_PATHNAME', 'pgshape_mesh_thumbnail'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 200000;
COMMENT ON FUNCTION thumbnail(mesh, integer, text, float8[]) IS
	'a shaded picture from a camera that stands in a direction, as a PNG file';
