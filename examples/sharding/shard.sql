-- Run this on each shard. postgres_fdw sends no call in a select list to a shard, so the calls are
-- in a generated column and in views here.
CREATE EXTENSION IF NOT EXISTS pgshape;

CREATE TABLE parts (
	id int PRIMARY KEY,
	label text,
	mesh mesh,
	vec shapevec GENERATED ALWAYS AS (embed(mesh)) STORED
);
CREATE TABLE scans (object_id int, view int, depth depth_image, PRIMARY KEY (object_id, view));

CREATE VIEW scan_labels AS SELECT object_id, view, predict(depth) AS label FROM scans;
CREATE VIEW object_labels AS SELECT object_id, classify(depth) AS label FROM scans GROUP BY object_id;

SELECT catalog_create('library');

-- postgres_fdw cannot call a function with arguments, but it can insert a row and read it back. So a
-- search is an INSERT into this view, which stores nothing and fills in the answer.
CREATE VIEW searches AS
SELECT 0 AS shard, NULL::mesh AS query, 0 AS top, '' AS mode, NULL::jsonb AS hits WHERE false;

-- Distances on the neighbour graph depend on a shard's other rows, so they could not be merged.
CREATE FUNCTION answer_search() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
	SELECT jsonb_agg(hit) INTO NEW.hits
	FROM catalog_search('library', NEW.query, NEW.top, NEW.mode, options => '{"rerank": false}') AS hit;
	RETURN NEW;
END $$;
CREATE TRIGGER answer INSTEAD OF INSERT ON searches FOR EACH ROW EXECUTE FUNCTION answer_search();
