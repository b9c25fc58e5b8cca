
CREATE FUNCTION catalog_create(name text, options jsonb DEFAULT NULL) RETURNS regclass
	AS 'MODULE_PATHNAME', 'pgshape_catalog_create' LANGUAGE C VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION catalog_create(text, jsonb) IS
	'makes a table of meshes that keeps its own search data, or adopts one';

CREATE FUNCTION catalog_keep() RETURNS trigger
	AS 'MODULE_PATHNAME', 'pgshape_catalog_keep' LANGUAGE C VOLATILE PARALLEL UNSAFE;
COMMENT ON FUNCTION catalog_keep() IS 'the trigger that keeps a catalog''s search data';

-- These run queries on a user's table, whose policies may call anything. So none is parallel safe.
DO $$
DECLARE
	query record;
BEGIN
	FOR query IN
		SELECT * FROM (VALUES ('query', 'mesh', 'mesh'), ('query', 'point_cloud', 'cloud'),
			('query', 'depth_image', 'depth'), ('id', 'bigint', 'id')) AS queries (name, type, suffix)
	LOOP
		EXECUTE pg_catalog.format($sql$
			CREATE FUNCTION catalog_search(
				catalog regclass, %1$s %2$s, top integer DEFAULT 10, mode text DEFAULT 'shape',
				among bigint[] DEFAULT NULL, options jsonb DEFAULT NULL)
				RETURNS TABLE (id bigint, distance float8, overlap float8, transform float8[])
				AS 'MODULE_PATHNAME', 'pgshape_catalog_search_%3$s'
				LANGUAGE C STABLE PARALLEL UNSAFE COST 1000000 ROWS 10;
			COMMENT ON FUNCTION catalog_search(regclass, %2$s, integer, text, bigint[], jsonb) IS
				'the rows that have a query''s shape, its shape and size, or that hold it; best first';
		$sql$, query.name, query.type, query.suffix);
	END LOOP;
END
$$;

-- src/pg/catalog/verdicts.c reads and writes these columns by their position. It is not dumped.
CREATE TABLE shape_verdicts (
	catalog oid NOT NULL,
	question bigint NOT NULL,
	original bigint NOT NULL,
	copy bigint NOT NULL,
	relation smallint NOT NULL,
	mirrored boolean NOT NULL,
	scale float8 NOT NULL
);
ALTER TABLE shape_verdicts REPLICA IDENTITY FULL;

-- With no policy, no grant that a default privilege or a blanket GRANT gives will show a row.
ALTER TABLE shape_verdicts ENABLE ROW LEVEL SECURITY;
COMMENT ON TABLE shape_verdicts IS
	'the pairs of meshes that catalog_duplicates() has compared; it may be emptied at any time';

CREATE FUNCTION catalog_duplicates(catalog regclass, options jsonb DEFAULT NULL)
	RETURNS TABLE (original bigint, copy bigint, relation text, scale float8)
	AS 'MODULE_PATHNAME', 'pgshape_catalog_duplicates'
	LANGUAGE C VOLATILE PARALLEL UNSAFE COST 10000000 ROWS 100;
COMMENT ON FUNCTION catalog_duplicates(regclass, jsonb) IS
	'each row that is a copy of an older one, as mesh_diff() confirms';

CREATE FUNCTION catalog_clusters(catalog regclass, options jsonb DEFAULT NULL)
	RETURNS TABLE (id bigint, cluster integer)
	AS 'MODULE_PATHNAME', 'pgshape_catalog_clusters' LANGUAGE C STABLE PARALLEL UNSAFE COST 10000000;
COMMENT ON FUNCTION catalog_clusters(regclass, jsonb) IS
	'groups of like shapes, numbered from 1, the largest first';

CREATE FUNCTION catalog_labels(catalog regclass)
	RETURNS TABLE (id bigint, label text, confidence float8)
	AS 'MODULE_PATHNAME', 'pgshape_catalog_labels'
	LANGUAGE C STABLE STRICT PARALLEL UNSAFE COST 10000000;
COMMENT ON FUNCTION catalog_labels(regclass) IS
	'a label for each row that has none, by the votes of the nearest rows that have one';
