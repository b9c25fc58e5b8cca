
CREATE TYPE point_cloud;

CREATE FUNCTION point_cloud_in(cstring) RETURNS point_cloud
	AS 'MODULE_PATHNAME', 'pgshape_point_cloud_in' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION point_cloud_out(point_cloud) RETURNS cstring
	AS 'MODULE_PATHNAME', 'pgshape_value_out' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION point_cloud_recv(internal) RETURNS point_cloud
	AS 'MODULE_PATHNAME', 'pgshape_point_cloud_recv' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION point_cloud_send(point_cloud) RETURNS bytea
	AS 'MODULE_PATHNAME', 'pgshape_value_send' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;

CREATE TYPE point_cloud (
	INPUT = point_cloud_in, OUTPUT = point_cloud_out,
	RECEIVE = point_cloud_recv, SEND = point_cloud_send,
	ALIGNMENT = int4, STORAGE = external
);

COMMENT ON TYPE point_cloud IS 'points in space, perhaps with normals and on a sensor''s grid';
COMMENT ON FUNCTION point_cloud_in(cstring) IS 'text input';
COMMENT ON FUNCTION point_cloud_out(point_cloud) IS 'text output';
COMMENT ON FUNCTION point_cloud_recv(internal) IS 'binary input';
COMMENT ON FUNCTION point_cloud_send(point_cloud) IS 'binary output';
