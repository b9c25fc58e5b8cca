-- The fixture, with a value of each type and each kind of object that can hold a call, over an
-- extension in a schema of its own.
DROP EXTENSION IF EXISTS pgshape;
CREATE SCHEMA "3D shapes";
CREATE EXTENSION pgshape SCHEMA "3D shapes";
SET search_path = public, "3D shapes";
\ir fixture.sql

SELECT encoder AS small FROM shape_encoders \gset
ALTER TABLE scans ADD vec shapevec GENERATED ALWAYS AS (embed(depth, :'small'::shape_encoder)) STORED;
ALTER TABLE parts ADD vec shapevec GENERATED ALWAYS AS (embed(mesh)) STORED;
CREATE INDEX parts_area ON parts (mesh_area(mesh));
CREATE INDEX parts_first ON parts (((embed(mesh)::real[])[1]));
CREATE MATERIALIZED VIEW decisions AS
	SELECT part, classify(depth), pool(scores(depth, 'shouting'), 'max') FROM scans GROUP BY part;

CREATE TABLE others (id int PRIMARY KEY, photo photo, scores shape_scores, matrix confusion_matrix);
INSERT INTO others
SELECT id, photo_read(thumbnail(mesh, 64)), scores(mesh),
	(SELECT confusion(label, predict(depth)) FROM scans)
FROM parts WHERE id % 4 = 0;
