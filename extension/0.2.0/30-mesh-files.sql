
-- An argument after one with a default needs a default too, and that would make the calls of 0.1.0
-- ambiguous. So options come in two overloads: with a format, and without.
CREATE FUNCTION mesh_read(data bytea, format text, options jsonb) RETURNS mesh
	AS 'MODULE_PATHNAME', 'pgshape_mesh_read'
	LANGUAGE C IMMUTABLE PARALLEL SAFE COST 20000;
COMMENT ON FUNCTION mesh_read(bytea, text, jsonb) IS
	'the mesh in a file of this format, with the options unit, tolerance and main';

CREATE FUNCTION mesh_read(data bytea, options jsonb) RETURNS mesh
	AS 'MODULE_PATHNAME', 'pgshape_mesh_read'
	LANGUAGE C IMMUTABLE PARALLEL SAFE COST 20000;
COMMENT ON FUNCTION mesh_read(bytea, jsonb) IS
	'the mesh in a file, with the options unit, tolerance and main';

CREATE FUNCTION mesh_try_read(data bytea, format text, options jsonb, OUT mesh mesh, OUT error text)
	AS 'MODULE_PATHNAME', 'pgshape_mesh_try_read'
	LANGUAGE C IMMUTABLE PARALLEL SAFE COST 20000;
COMMENT ON FUNCTION mesh_try_read(bytea, text, jsonb) IS
	'as mesh_read, but a bad file gives its error as text';

CREATE FUNCTION mesh_try_read(data bytea, options jsonb, OUT mesh mesh, OUT error text)
	AS 'MODULE_PATHNAME', 'pgshape_mesh_try_read'
	LANGUAGE C IMMUTABLE PARALLEL SAFE COST 20000;
COMMENT ON FUNCTION mesh_try_read(bytea, jsonb) IS
	'as mesh_read, but a bad file gives its error as text';

CREATE FUNCTION mesh_parts(data bytea, format text DEFAULT NULL, options jsonb DEFAULT NULL)
	RETURNS TABLE (part int, name text, mesh mesh, quantity int, placements float8[])
	AS 'MODULE_PATHNAME', 'pgshape_mesh_parts'
	LANGUAGE C IMMUTABLE PARALLEL SAFE COST 20000 ROWS 10;
COMMENT ON FUNCTION mesh_parts(bytea, text, jsonb) IS
	'each distinct part of a file once, with its name, its quantity and where the copies stand';
