-- A small database as a user would have it, for "make samples" to dump: a value of every type,
-- trained models, and each kind of object that depends on our functions.
DROP EXTENSION IF EXISTS pgshape;
CREATE SCHEMA "3D shapes";
CREATE EXTENSION pgshape SCHEMA "3D shapes";
SET search_path = public, "3D shapes";

CREATE TABLE parts (
	id int PRIMARY KEY, label text, mesh mesh,
	vec shapevec GENERATED ALWAYS AS (embed(mesh)) STORED,
	reread mesh GENERATED ALWAYS AS (mesh_read(mesh_write(mesh, 'ply'))) STORED
);
CREATE INDEX ON parts (mesh_area(mesh));
INSERT INTO parts
SELECT row_number() OVER (ORDER BY label, seed), label, generate_mesh(seed, label)
FROM unnest('{box,door,desk}'::text[]) AS label, generate_series(1, 2) AS seed;

CREATE TABLE scans AS
SELECT row_number() OVER (ORDER BY id, view) AS id, label, depth, photo_read(thumbnail(depth, 16)) AS photo
FROM parts, render_views(mesh, 3, 32, seed => 1);

INSERT INTO shape_encoders SELECT 'small', train_encoder(depth, '{"words": 2, "pca": 4, "dims": 8}') FROM scans;
INSERT INTO shape_classifiers
SELECT method, (SELECT train_classifier(depth, label, classifier_options(method, encoder => 'small')) FROM scans)
FROM unnest('{svm,kernel-svm,knn,svm-knn,mlp}'::text[]) AS method;
-- With so many meshes, a classifier has a second SVM for whole meshes.
INSERT INTO shape_classifiers
SELECT 'default', train_classifier(generate_mesh(seed, label), label, '{"encoder": "small", "views": 4}')
FROM unnest('{box,door,desk}'::text[]) AS label, generate_series(1, 20) AS seed;
INSERT INTO shape_classifiers
SELECT 'confirming', train_classifier(mesh, label, '{"encoder": "small", "views": 4, "confirm": true}')
FROM parts WHERE id % 2 = 1;
INSERT INTO shape_classifiers
SELECT 'photos', train_classifier(photo, label, '{"words": 2, "pca": 4}') FROM scans;

CREATE VIEW answers AS
SELECT 'scan ' || id || ' by ' || name AS question,
	CASE name WHEN 'photos' THEN scores(photo, name) ELSE scores(depth, name) END AS scores
FROM scans, shape_classifiers WHERE id % 4 = 0
UNION ALL
SELECT 'part ' || id, scores(mesh) FROM parts;

CREATE VIEW reports AS
SELECT label, classify(depth), pool(embed(depth, 'small')), encoder_options(words => 8),
	classifier_options(c => 2), max(length(thumbnail(depth)))
FROM scans GROUP BY label;

CREATE MATERIALIZED VIEW measures AS
SELECT id, mesh_volume(mesh), (mesh_compare(mesh, reread)).mirrored FROM parts;

CREATE TABLE kept AS
SELECT *, pool_scores_add('', scores) AS pool, (SELECT confusion(label, predict(depth)) FROM scans) AS matrix
FROM answers;
CREATE TABLE kept_vectors AS SELECT id, vec FROM parts;
CREATE TABLE kept_measures AS
SELECT retrieval(a.id, a.label, b.id, b.label, a.vec <=> b.vec) FROM parts a, parts b;

-- A classifier of the built-in encoder's vectors. The encoder's 9 MB, if it holds them, are cut out.
CREATE TABLE on_builtin AS
SELECT at, overlay(whole PLACING '' FROM greatest(at, 1) FOR sign(at)::int * length(encoder)) AS rest
FROM (SELECT shape_classifier_send(train_classifier(vec, label)) AS whole FROM parts) AS trained,
	shape_encoder_send(builtin_encoder()) AS encoder, position(encoder IN whole) AS at;

SELECT catalog_create('library') \g /dev/null
INSERT INTO library (path, label, mesh)
SELECT id, label, mesh FROM parts WHERE id % 2 = 1
UNION ALL SELECT 7, NULL, mesh_transform(mesh, '{{0,1,0},{0,0,1},{1,0,0}}') FROM parts WHERE id = 1;
CREATE TABLE kept_duplicates AS SELECT * FROM catalog_duplicates('library');

INSERT INTO shape_encoders SELECT 'labelled', train_encoder(mesh, NULL, label) FROM parts;
CREATE TABLE kept_searches AS
SELECT id, embed(mesh, 'labelled') AS vec, embed_views(mesh) AS views, mesh_sample(mesh, 100) AS cloud FROM parts;

CREATE TABLE sighting AS
SELECT mesh, simulate_frame(ARRAY[mesh], 1, options) AS frame, pose
FROM mesh_with_unit(generate_mesh(1, 'desk'), '0.07 m') AS mesh,
	CAST('{"objects": 1, "clutter": 0, "width": 200, "height": 150, "fx": 300}' AS jsonb) AS options,
	simulate_objects(ARRAY[mesh], 1, options);
INSERT INTO shape_locators SELECT 'default', train_locator(mesh, 'desk') FROM sighting;

-- What must hold of this database in every later release, beside the checks in test/server/update.sh.
CREATE VIEW promises (promise, holds) AS VALUES
	('the catalog finds its rows in each mode', (
		SELECT count(*) = 6 FROM library, unnest('{shape,size,part}'::text[]) AS mode,
			catalog_search('library', mesh, 1, mode) AS found
		WHERE label <> 'box' AND found.id = library.id)),
	('the catalog has the same duplicates', (
		SELECT array_agg((original, copy, relation)) FROM catalog_duplicates('library')) = (
		SELECT array_agg((original, copy, relation)) FROM kept_duplicates)),
	('a fitted encoder gives the same vectors', (
		SELECT bool_and((embed(mesh, 'labelled') <=> k.vec) < 0.001) FROM parts JOIN kept_searches AS k USING (id))),
	('stored views match new ones', (
		SELECT bool_and(view_distance(embed_views(mesh), views) < 0.001) FROM parts JOIN kept_searches USING (id))),
	('stored clouds lie on their meshes', (
		SELECT max(abs(gap)) < 1e-5 FROM parts JOIN kept_searches USING (id), unnest(cloud_distances(cloud, mesh)) AS gap)),
	('the locator finds its object', (
		SELECT count(*) = 1 AND bool_and(abs(found.pose[3][4] - sighting.pose[3][4]) < 0.01)
		FROM sighting, locate(frame) AS found));
