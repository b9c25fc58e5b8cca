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
