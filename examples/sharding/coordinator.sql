-- Run this on the coordinator:
--   psql -v host0=... -v host1=... -v dbname=... -f coordinator.sql
CREATE EXTENSION IF NOT EXISTS pgshape;
CREATE EXTENSION IF NOT EXISTS postgres_fdw;

-- With async_capable, the shards work at the same time.
CREATE SERVER shard0 FOREIGN DATA WRAPPER postgres_fdw
	OPTIONS (host :'host0', dbname :'dbname', extensions 'pgshape', async_capable 'true');
CREATE SERVER shard1 FOREIGN DATA WRAPPER postgres_fdw
	OPTIONS (host :'host1', dbname :'dbname', extensions 'pgshape', async_capable 'true');
CREATE USER MAPPING FOR CURRENT_USER SERVER shard0 OPTIONS (user :'USER');
CREATE USER MAPPING FOR CURRENT_USER SERVER shard1 OPTIONS (user :'USER');

-- Write to these. All views of an object land on one shard.
CREATE TABLE parts (id int, label text, mesh mesh) PARTITION BY HASH (id);
CREATE TABLE scans (object_id int, view int, depth depth_image) PARTITION BY HASH (object_id);

-- Read what the shards compute from these.
CREATE TABLE part_vectors (id int, label text, vec shapevec) PARTITION BY HASH (id);
CREATE TABLE scan_labels (object_id int, view int, label text) PARTITION BY HASH (object_id);
CREATE TABLE object_labels (object_id int, label text) PARTITION BY HASH (object_id);

SELECT format(
	'CREATE FOREIGN TABLE %1$s_%3$s PARTITION OF %1$s FOR VALUES WITH (MODULUS 2, REMAINDER %3$s)
	SERVER shard%3$s OPTIONS (table_name %2$L)', here, there, shard)
FROM generate_series(0, 1) AS shard, (VALUES
	('parts', 'parts'), ('scans', 'scans'), ('part_vectors', 'parts'),
	('scan_labels', 'scan_labels'), ('object_labels', 'object_labels')
) AS tables (here, there) \gexec

-- The views on a shard look up their model's name there, so each shard needs the classifiers.
CREATE FOREIGN TABLE classifiers_0 (name text, classifier shape_classifier)
	SERVER shard0 OPTIONS (table_name 'shape_classifiers');
CREATE FOREIGN TABLE classifiers_1 (name text, classifier shape_classifier)
	SERVER shard1 OPTIONS (table_name 'shape_classifiers');

CREATE PROCEDURE publish_classifiers() LANGUAGE sql
BEGIN ATOMIC
	DELETE FROM classifiers_0;
	DELETE FROM classifiers_1;
	INSERT INTO classifiers_0 SELECT name, classifier FROM shape_classifiers;
	INSERT INTO classifiers_1 SELECT name, classifier FROM shape_classifiers;
END;

-- A LIMIT reaches a shard only in a query on that one foreign table.
CREATE FUNCTION similar_parts(query shapevec, k int) RETURNS TABLE (id int, distance float8)
LANGUAGE sql STABLE
BEGIN ATOMIC
	SELECT id, vec <=> query AS distance FROM (
		(SELECT id, vec FROM part_vectors_0 ORDER BY vec <=> query, id LIMIT k)
		UNION ALL
		(SELECT id, vec FROM part_vectors_1 ORDER BY vec <=> query, id LIMIT k)
	) AS nearest
	ORDER BY distance, id LIMIT k;
END;

-- Each shard has a catalog, and keeps its own search data. Ids come from here, so that they are unique.
CREATE TABLE library (id bigint, path text, label text, mesh mesh) PARTITION BY HASH (id);
CREATE TABLE searches (shard int, query mesh, top int, mode text, hits jsonb) PARTITION BY LIST (shard);

SELECT format('CREATE FOREIGN TABLE library_%1$s PARTITION OF library FOR VALUES WITH (MODULUS 2, REMAINDER %1$s)
	SERVER shard%1$s OPTIONS (table_name ''library'')', shard),
	format('CREATE FOREIGN TABLE searches_%1$s PARTITION OF searches FOR VALUES IN (%1$s)
	SERVER shard%1$s OPTIONS (table_name ''searches'')', shard)
FROM generate_series(0, 1) AS shard \gexec

-- catalog_search() on each shard; shard.sql says how. The query travels, and no part does.
CREATE FUNCTION search_library(query mesh, top int DEFAULT 10, mode text DEFAULT 'shape')
RETURNS TABLE (id bigint, distance float8, overlap float8, transform float8[]) LANGUAGE sql
BEGIN ATOMIC
	WITH answers AS (
		INSERT INTO searches SELECT shard, query, top, mode FROM generate_series(0, 1) AS shard RETURNING hits)
	SELECT hit.* FROM answers,
		jsonb_to_recordset(hits) AS hit (id bigint, distance float8, overlap float8, transform float8[])
	ORDER BY distance, id LIMIT top;
END;
