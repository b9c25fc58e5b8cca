-- How well the STEP files under a folder are read: whether each loads with the area of its exact
-- surfaces, and whether embed() finds the STL that its author saved beside it first, among all the
-- folder's STL files.
--
--   psql -v dir=/data/cad-parts -f eval/step.sql
--
-- Run it from the project's folder, with occt-draw and libocct-draw-dev installed. In a database
-- that lasts, the exact areas and the STL files' vectors are kept.
\set ON_ERROR_STOP on
\ir lib/folder.sql
\setenv STEP_FOLDER :dir
CREATE EXTENSION IF NOT EXISTS pgshape;
CREATE SCHEMA IF NOT EXISTS eval;
CREATE TABLE IF NOT EXISTS eval.exact_areas (path text PRIMARY KEY, area float8);
CREATE TABLE IF NOT EXISTS eval.stl_files (path text PRIMARY KEY, area float8, vector shapevec);

SELECT NOT EXISTS (SELECT FROM eval.exact_areas WHERE starts_with(path, :'dir' || '/')) AS fresh \gset
\if :fresh
    \copy eval.exact_areas FROM PROGRAM 'eval/lib/exact_areas "$STEP_FOLDER"'
\endif
CREATE TEMP TABLE stl_paths (path text);
\copy stl_paths FROM PROGRAM 'find "$STEP_FOLDER" -type f -iname "*.stl"'
INSERT INTO eval.stl_files
SELECT path, mesh_area(mesh), embed(mesh)
FROM (TABLE stl_paths EXCEPT SELECT path FROM eval.stl_files) new, mesh_try_read(pg_read_binary_file(path));

DROP TABLE IF EXISTS eval.step_files;
CREATE TABLE eval.step_files AS
SELECT path, mesh, error, embed(mesh) AS vector,
       mesh_area(mesh_to_unit(mesh, 'millimeter')) / nullif(area, 0) - 1 AS area_error
FROM eval.exact_areas, mesh_try_read(pg_read_binary_file(path), options => '{"unit": "millimeter"}')
WHERE starts_with(path, :'dir' || '/');
DELETE FROM eval.step_files WHERE error LIKE '%refers to the outside file%';

SELECT substr(path, length(:'dir') + 2) AS file, round(100 * area_error::numeric, 2) AS percent_off, error
FROM eval.step_files WHERE abs(area_error) <= 0.01 IS NOT TRUE ORDER BY error, path;

SELECT count(*) AS self_contained, count(mesh) AS loaded,
       count(*) FILTER (WHERE abs(area_error) <= 0.01) AS area_within_1_percent,
       round(100.0 * count(*) FILTER (WHERE abs(area_error) <= 0.01) / count(*), 2) AS percent,
       count(mesh_volume(mesh)) AS closed
FROM eval.step_files;

CREATE FUNCTION pg_temp.stem(path text) RETURNS text
IMMUTABLE RETURN lower(substring(path FROM '([^/]*)\.[^./]*$'));

CREATE FUNCTION pg_temp.shared_folders(a text, b text) RETURNS bigint
IMMUTABLE RETURN (SELECT min(level) - 1
                  FROM unnest(string_to_array(a, '/'), string_to_array(b, '/')) WITH ORDINALITY f (x, y, level)
                  WHERE x IS DISTINCT FROM y);

-- The author's STL has the same name, and of several, lies nearest among the folders.
CREATE TEMP TABLE stls AS
SELECT pg_temp.stem(path) AS stem, eval.stl_files.*
FROM eval.stl_files JOIN stl_paths USING (path) WHERE vector IS NOT NULL;

DROP TABLE IF EXISTS eval.step_matches;
CREATE TABLE eval.step_matches AS
SELECT step.path, own.path AS own, first.path AS first, step.vector <=> own.vector AS distance,
       own.vector <=> first.vector AS between_stls, mesh_area(step.mesh) / own.area AS area_ratio
FROM (SELECT pg_temp.stem(path) AS stem, * FROM eval.step_files WHERE mesh IS NOT NULL OFFSET 0) step,
     LATERAL (SELECT * FROM stls WHERE stem = step.stem
              ORDER BY pg_temp.shared_folders(path, step.path) DESC, path LIMIT 1) own,
     LATERAL (SELECT * FROM stls ORDER BY vector <=> step.vector, path LIMIT 1) first;

-- embed() ignores size, so it cannot tell a part from a copy at another scale. Two STL files are
-- called twins if they are nearer than 0.0001, and alike if nearer than 0.02. An STL is stale if its
-- area is more than 2% from the STEP file's, so that it shows another revision or has another unit.
SELECT CASE WHEN first = own THEN 'its own STL'
            WHEN between_stls < 0.0001 THEN 'a twin of its own'
            WHEN abs(area_ratio - 1) > 0.02 THEN 'another, and its own is stale'
            WHEN between_stls < 0.02 THEN 'one that is like its own'
            ELSE 'another' END AS found_first,
       count(*) AS files, round(100.0 * count(*) / sum(count(*)) OVER (), 2) AS percent
FROM eval.step_matches GROUP BY 1 ORDER BY 2 DESC;
