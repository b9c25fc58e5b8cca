-- What `make demo` runs: it trains on generated shapes, recognises views of unseen ones,
-- searches a catalog, and locates parts in cluttered frames.
--
--   psql -v page=demo.html -f demo/demo.sql
\set ON_ERROR_STOP on
\set QUIET on
\pset footer off
\pset pager off

CREATE TABLE shapes AS
SELECT family, seed, seed <= 12 AS training, generate_mesh(seed, family) AS mesh
FROM unnest('{airplane,bottle,car,chair,gear,house,lamp,mug,person,quadruped,table,tree}'::text[]) family,
     generate_series(1, 17) seed;

SELECT count(*) AS meshes, count(DISTINCT family) AS families FROM shapes WHERE training \gset
\echo
\echo Training on :meshes generated meshes of :families kinds
INSERT INTO shape_classifiers (name, classifier)
SELECT 'demo', train_classifier(mesh, family) FROM shapes WHERE training;

\echo Classifying depth images of unseen shapes, from random directions
\echo
CREATE TABLE scans AS
SELECT family, seed, view, depth
FROM shapes, render_views(mesh, views => 10, seed => seed, roll => 'random') WHERE NOT training;

CREATE TABLE answers AS
SELECT family, classify(depth, 'demo') AS pooled, accuracy(family, predict(depth, 'demo')) AS single
FROM scans GROUP BY family, seed;

SELECT coalesce(family, 'all') AS shape, count(*) AS unseen,
       to_char(100 * avg(single), '990.0"%"') AS "right from 1 view",
       to_char(100 * accuracy(family, pooled), '990.0"%"') AS "right from 10 views"
FROM answers GROUP BY ROLLUP (family) ORDER BY family;

CREATE TABLE catalog AS
SELECT family, seed, embed(generate_mesh(seed, family)) AS vec
FROM mesh_families(), generate_series(1, 10) seed;

SELECT count(*) AS meshes FROM catalog \gset
\echo Searching :meshes shapes with the built-in encoder, which needs no training
\echo

-- The queries are not in the catalog, and are tilted.
CREATE TABLE queries AS
SELECT family, mesh, embed(mesh) AS vec
FROM unnest('{airplane,bicycle,chair,flange,hand,plant,quadruped,teapot}'::text[]) family,
     mesh_transform(generate_mesh(100, family), '{{0.8,-0.6,0},{0.48,0.64,-0.6},{0.36,0.48,0.8}}') mesh;

CREATE TABLE hits AS
SELECT queries.family AS query, nearest.*
FROM queries, LATERAL (SELECT family, seed, vec <=> queries.vec AS distance
                       FROM catalog ORDER BY distance LIMIT 6) nearest;

SELECT query, string_agg(family, ', ' ORDER BY distance) AS nearest FROM hits GROUP BY query ORDER BY query;

CREATE TABLE parts AS
SELECT item, family AS label, mesh_with_unit(generate_mesh(3, family), '0.07 meter') AS mesh
FROM unnest('{bracket,gear,housing,mug,quadruped,teapot,toilet,truck}'::text[])
     WITH ORDINALITY AS listed (family, item);

SELECT count(*) AS meshes, array_agg(mesh ORDER BY item) AS all_parts FROM parts \gset
\echo Locating :meshes known parts among clutter, in simulated frames of a depth camera
\echo
INSERT INTO shape_locators SELECT 'demo', train_locator(mesh, label) FROM parts;

CREATE TABLE frames AS
SELECT layout, options, simulate_frame(:'all_parts', 1, options) AS depth
FROM (VALUES ('table', 'structured'), ('bin', 'stereo')) scenes (layout, camera),
     jsonb_build_object('layout', layout, 'camera', camera) options;

CREATE TABLE located AS SELECT layout, found.* FROM frames, locate(depth, 'demo') WITH ORDINALITY found;

SELECT layout AS scene, ordinality AS row, label, to_char(score, '0.00') AS score,
       to_char(100 * visible, '990"%"') AS visible,
       (SELECT to_char(1000 * min(sqrt((pose[1][4] - located.pose[1][4]) ^ 2 + (pose[2][4] - located.pose[2][4]) ^ 2
                                       + (pose[3][4] - located.pose[3][4]) ^ 2)), '9990.0" mm"')
        FROM simulate_objects(:'all_parts', 1, options) JOIN parts USING (item)
        WHERE label = located.label) AS "from its true place"
FROM located JOIN frames USING (layout) ORDER BY layout DESC, ordinality;

\ir page.sql
\echo Pictures are in :page
