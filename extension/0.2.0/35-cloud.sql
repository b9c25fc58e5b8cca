
CREATE FUNCTION cloud_read(data bytea, format text DEFAULT NULL, options jsonb DEFAULT NULL)
	RETURNS point_cloud
	AS 'MODULE_PATHNAME', 'pgshape_cloud_read'
	LANGUAGE C IMMUTABLE PARALLEL SAFE COST 20000;
COMMENT ON FUNCTION cloud_read(bytea, text, jsonb) IS 'the points in a PLY, PCD, XYZ or .npy file';

CREATE FUNCTION cloud_write(cloud point_cloud, format text) RETURNS bytea
	AS 'MODULE_PATHNAME', 'pgshape_cloud_write'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20000;
COMMENT ON FUNCTION cloud_write(point_cloud, text) IS 'a cloud as a PLY, PCD, XYZ or .npy file';

CREATE FUNCTION cloud_from_arrays(points float8[], normals float8[] DEFAULT NULL)
	RETURNS point_cloud
	AS 'MODULE_PATHNAME', 'pgshape_cloud_from_arrays'
	LANGUAGE C IMMUTABLE PARALLEL SAFE COST 4000;
COMMENT ON FUNCTION cloud_from_arrays(float8[], float8[]) IS 'a cloud from rows of x, y, z';

CREATE FUNCTION cloud_points(cloud point_cloud) RETURNS float8[]
	AS 'MODULE_PATHNAME', 'pgshape_cloud_points'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION cloud_points(point_cloud) IS 'a row of x, y, z for each point';

CREATE FUNCTION cloud_normals(cloud point_cloud) RETURNS float8[]
	AS 'MODULE_PATHNAME', 'pgshape_cloud_normals'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION cloud_normals(point_cloud) IS
	'a row of x, y, z for each point''s normal, or NULL';

CREATE FUNCTION cloud_count(cloud point_cloud) RETURNS int
	AS 'MODULE_PATHNAME', 'pgshape_cloud_count'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION cloud_count(point_cloud) IS 'the number of points';

CREATE FUNCTION cloud_bounds(cloud point_cloud) RETURNS float8[]
	AS 'MODULE_PATHNAME', 'pgshape_cloud_bounds'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION cloud_bounds(point_cloud) IS 'the least x, y and z, and then the greatest';

CREATE FUNCTION cloud_grid(cloud point_cloud, OUT width int, OUT height int)
	AS 'MODULE_PATHNAME', 'pgshape_cloud_grid'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION cloud_grid(point_cloud) IS 'the size of an organised cloud''s grid, or NULLs';

CREATE FUNCTION cloud_unit(cloud point_cloud) RETURNS text
	AS 'MODULE_PATHNAME', 'pgshape_cloud_unit'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100;
COMMENT ON FUNCTION cloud_unit(point_cloud) IS 'the unit of length, or NULL';

CREATE FUNCTION cloud_is_view(cloud point_cloud) RETURNS boolean
	AS 'MODULE_PATHNAME', 'pgshape_cloud_is_view'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100000;
COMMENT ON FUNCTION cloud_is_view(point_cloud) IS 'whether the cloud is what one camera saw';

CREATE FUNCTION cloud_with_unit(cloud point_cloud, unit text) RETURNS point_cloud
	AS 'MODULE_PATHNAME', 'pgshape_cloud_with_unit'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2000;
COMMENT ON FUNCTION cloud_with_unit(point_cloud, text) IS
	'the same points, stated to be in a unit';

CREATE FUNCTION cloud_with_normals(cloud point_cloud, neighbours int DEFAULT 16)
	RETURNS point_cloud
	AS 'MODULE_PATHNAME', 'pgshape_cloud_with_normals'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 1000000;
COMMENT ON FUNCTION cloud_with_normals(point_cloud, int) IS
	'the same points, with normals from their neighbours';

CREATE FUNCTION cloud_transform(cloud point_cloud, matrix float8[]) RETURNS point_cloud
	AS 'MODULE_PATHNAME', 'pgshape_cloud_transform'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10000;
COMMENT ON FUNCTION cloud_transform(point_cloud, float8[]) IS
	'a cloud mapped by a 3x3 or 4x4 matrix';

CREATE FUNCTION cloud_sample(cloud point_cloud, points int, seed bigint DEFAULT 0)
	RETURNS point_cloud
	AS 'MODULE_PATHNAME', 'pgshape_cloud_sample'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 4000;
COMMENT ON FUNCTION cloud_sample(point_cloud, int, bigint) IS
	'at most so many of the points, chosen at random';

CREATE FUNCTION mesh_sample(mesh mesh, points int, seed bigint DEFAULT 0) RETURNS point_cloud
	AS 'MODULE_PATHNAME', 'pgshape_mesh_sample'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20000;
COMMENT ON FUNCTION mesh_sample(mesh, int, bigint) IS
	'points and normals, spread evenly over a mesh';

CREATE FUNCTION mesh_to_cloud(mesh mesh) RETURNS point_cloud
	AS 'MODULE_PATHNAME', 'pgshape_mesh_sample'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20000;
COMMENT ON FUNCTION mesh_to_cloud(mesh) IS '20,000 points and normals, spread evenly over a mesh';

CREATE FUNCTION depth_to_cloud(depth depth_image) RETURNS point_cloud
	AS 'MODULE_PATHNAME', 'pgshape_depth_to_cloud'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20000;
COMMENT ON FUNCTION depth_to_cloud(depth_image) IS
	'the points of a depth image, as an organised cloud';

CREATE FUNCTION cloud_to_depth(cloud point_cloud) RETURNS depth_image
	AS 'MODULE_PATHNAME', 'pgshape_cloud_to_depth'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 100000;
COMMENT ON FUNCTION cloud_to_depth(point_cloud) IS 'what a camera at the origin sees of a cloud';

-- No cast is implicit: that would make calls such as embed(mesh) a matter of preference.
CREATE CAST (mesh AS point_cloud) WITH FUNCTION mesh_to_cloud(mesh);
CREATE CAST (depth_image AS point_cloud) WITH FUNCTION depth_to_cloud(depth_image) AS ASSIGNMENT;
CREATE CAST (point_cloud AS depth_image) WITH FUNCTION cloud_to_depth(point_cloud);
COMMENT ON CAST (mesh AS point_cloud) IS 'mesh_to_cloud()';
COMMENT ON CAST (depth_image AS point_cloud) IS 'depth_to_cloud()';
COMMENT ON CAST (point_cloud AS depth_image) IS 'cloud_to_depth()';

-- With text for `up`, thumbnail($1, 256, 'z') would no longer mean a mesh.
CREATE FUNCTION thumbnail(cloud point_cloud, size integer DEFAULT 256, up varchar DEFAULT 'y')
	RETURNS bytea
	AS 'MODULE_PATHNAME', 'pgshape_cloud_thumbnail'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 2000000;
COMMENT ON FUNCTION thumbnail(point_cloud, integer, varchar) IS 'a shaded picture, as a PNG file';
