
CREATE TYPE mesh;

CREATE FUNCTION mesh_in(cstring) RETURNS mesh
	AS 'MODULE_PATHNAME', 'pgshape_mesh_in' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION mesh_out(mesh) RETURNS cstring
	AS 'MODULE_PATHNAME', 'pgshape_value_out' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION mesh_recv(internal) RETURNS mesh
	AS 'MODULE_PATHNAME', 'pgshape_mesh_recv' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION mesh_send(mesh) RETURNS bytea
	AS 'MODULE_PATHNAME', 'pgshape_value_send' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;

CREATE TYPE mesh (
	INPUT = mesh_in, OUTPUT = mesh_out, RECEIVE = mesh_recv, SEND = mesh_send,
	ALIGNMENT = int4, STORAGE = external
);

COMMENT ON TYPE mesh IS 'a triangle mesh, in its file''s own units and axes';
COMMENT ON FUNCTION mesh_in(cstring) IS 'text input';
COMMENT ON FUNCTION mesh_out(mesh) IS 'text output';
COMMENT ON FUNCTION mesh_recv(internal) IS 'binary input';
COMMENT ON FUNCTION mesh_send(mesh) IS 'binary output';
