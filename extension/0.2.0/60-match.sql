
DO $$
DECLARE
	query record;
BEGIN
	FOR query IN
		SELECT * FROM (VALUES ('mesh', 'mesh'), ('point_cloud', 'cloud'), ('depth_image', 'depth'))
			AS queries (type, prefix)
	LOOP
		EXECUTE pg_catalog.format($sql$
			CREATE FUNCTION mesh_align(
				query %1$s, target mesh, options jsonb DEFAULT NULL,
				OUT transform float8[], OUT overlap float8, OUT deviation float8, OUT tolerance float8)
				AS 'MODULE_PATHNAME', 'pgshape_%2$s_align'
				LANGUAGE C IMMUTABLE PARALLEL SAFE COST 1000000;
			COMMENT ON FUNCTION mesh_align(%1$s, mesh, jsonb) IS
				'the motion that lays a piece or a scan on a mesh, and the share of it that lies there';
		$sql$, query.type, query.prefix);
	END LOOP;
END
$$;

CREATE FUNCTION cloud_distances(cloud point_cloud, mesh mesh) RETURNS float8[]
	AS 'MODULE_PATHNAME', 'pgshape_cloud_distances'
	LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 400000;
COMMENT ON FUNCTION cloud_distances(point_cloud, mesh) IS
	'the distance from each point to the surface of a mesh, where both lie now';

CREATE FUNCTION mesh_diff(
	a mesh, b mesh, options jsonb DEFAULT NULL,
	OUT relation text, OUT transform float8[], OUT scale float8, OUT largest float8,
	OUT added mesh, OUT removed mesh, OUT unchanged float8)
	AS 'MODULE_PATHNAME', 'pgshape_mesh_diff'
	LANGUAGE C IMMUTABLE PARALLEL SAFE COST 2000000;
COMMENT ON FUNCTION mesh_diff(mesh, mesh, jsonb) IS
	'whether b is the same as a, mirrored, rescaled, edited or different, and what changed';

CREATE FUNCTION diff_thumbnail(
	a mesh, b mesh, size integer DEFAULT 256, up text DEFAULT 'y', options jsonb DEFAULT NULL)
	RETURNS bytea
	AS 'MODULE_PATHNAME', 'pgshape_diff_thumbnail'
	LANGUAGE C IMMUTABLE PARALLEL SAFE COST 2000000;
COMMENT ON FUNCTION diff_thumbnail(mesh, mesh, integer, text, jsonb) IS
	'b with the surface that was added to a in green and that which was removed in red, as a PNG file';
