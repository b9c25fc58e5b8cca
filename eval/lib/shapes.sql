-- The table eval.shapes, and CALL eval.load(folder) to fill it. The server reads the files.
\set ON_ERROR_STOP on
\set QUIET on
\pset footer off
SET client_min_messages = warning;
SET jit = off;
CREATE EXTENSION IF NOT EXISTS pgshape;
CREATE SCHEMA IF NOT EXISTS eval;

CREATE TABLE IF NOT EXISTS eval.shapes (
    folder text,
    id bigint,                   -- PSB's own number, or a hash of the path
    path text NOT NULL,
    label text NOT NULL,
    split text NOT NULL,         -- 'train' or 'test'
    class_size integer NOT NULL, -- in both splits, missing and unreadable files included
    mesh mesh,                   -- NULL if the file is missing or unreadable
    PRIMARY KEY (folder, id)
);

CREATE OR REPLACE FUNCTION eval.percent(fraction float8) RETURNS numeric
LANGUAGE sql IMMUTABLE RETURN round(100 * fraction::numeric, 2);

-- Uniform over rotations (Shoemake 1992), and the same on every run.
CREATE OR REPLACE FUNCTION eval.random_rotation(seed bigint) RETURNS float8[]
LANGUAGE sql IMMUTABLE AS $$
    SELECT ARRAY[[1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
                 [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
                 [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)]]
    FROM CAST(ARRAY(SELECT 0.5 + hashint8extended(seed, i) / 2 ^ 64 FROM generate_series(1, 3) i)
              AS float8[]) u,
         LATERAL (VALUES (sqrt(1 - u[1]) * sind(360 * u[2]), sqrt(1 - u[1]) * cosd(360 * u[2]),
                          sqrt(u[1]) * sind(360 * u[3]), sqrt(u[1]) * cosd(360 * u[3]))) q (x, y, z, w)
$$;

-- In a .cla file, a line "name parent count" is followed by one line for each model of the class.
CREATE OR REPLACE FUNCTION eval.psb_listing(folder text)
RETURNS TABLE (id bigint, path text, label text, split text) LANGUAGE sql AS $$
    SELECT model::bigint, format('db/%s/m%s/m%2$s.off', model::bigint / 100, model), class[1], split
    FROM unnest(ARRAY['train', 'test']) split,
         pg_read_file(format('%s/classification/v1/base/%s.cla', folder, split)) cla,
         regexp_matches(replace(cla, E'\r', ''), '\n(\S+) +\S+ +\d+ *((?:\n\d+ *)+)', 'g') class,
         regexp_split_to_table(btrim(class[2], E' \n'), '\s+') model
$$;

-- Meshes at any depth under folder/label/. Those in folder/label/train/ and folder/label/test/ keep
-- that split; the others are dealt to the two in turn, in the order of their hashes.
CREATE OR REPLACE FUNCTION eval.folder_listing(folder text)
RETURNS TABLE (id bigint, path text, label text, split text) LANGUAGE sql AS $$
    WITH RECURSIVE tree (path) AS (
        SELECT name FROM pg_ls_dir(folder) name WHERE name NOT LIKE '.%'
        UNION ALL
        SELECT path || '/' || name
        FROM tree, pg_ls_dir(folder || '/' || path) name
        WHERE (pg_stat_file(folder || '/' || path, true)).isdir AND name NOT LIKE '.%'
    ), files AS (
        SELECT ('x' || left(encode(sha256(convert_to(path, 'UTF8')), 'hex'), 15))::bit(60)::bigint id,
               path, split_part(path, '/', 1) AS label,
               substring(path FROM '^[^/]+/(train|test)/') AS split
        FROM tree WHERE path ~* '/.*\.(off|ply|stl|obj|glb|gltf|dae|fbx|3ds|3mf)$'
    )
    SELECT id, path, label, coalesce(split,
               (ARRAY['test', 'train'])[1 + row_number() OVER (PARTITION BY label ORDER BY id) % 2])
    FROM files
$$;

CREATE OR REPLACE FUNCTION eval.listing(folder text)
RETURNS TABLE (id bigint, path text, label text, split text) LANGUAGE plpgsql AS $$
BEGIN
    IF pg_stat_file(folder || '/classification/v1/base/train.cla', true) IS NULL THEN
        RETURN QUERY SELECT * FROM eval.folder_listing(folder);
    ELSE
        RETURN QUERY SELECT * FROM eval.psb_listing(folder);
    END IF;
END $$;

-- Loads the classes of at least min_class meshes, less what is loaded already.
CREATE OR REPLACE PROCEDURE eval.load(dir text, min_class integer DEFAULT 1) LANGUAGE plpgsql AS $$
DECLARE
    file record;
    result record;
BEGIN
    FOR file IN
        SELECT *, row_number() OVER (ORDER BY id) AS number, count(*) OVER () AS total
        FROM (SELECT *, count(*) OVER (PARTITION BY label) AS class_size FROM eval.listing(dir)) l
        WHERE class_size >= min_class
          AND NOT EXISTS (SELECT FROM eval.shapes s WHERE s.folder = dir AND s.id = l.id)
        ORDER BY id
    LOOP
        SELECT r.* INTO result
        FROM concat(dir, '/', file.path) path,
             mesh_try_read(pg_read_binary_file(path, 0, (pg_stat_file(path, true)).size), path) r;
        IF result.mesh IS NULL THEN
            RAISE INFO 'skipping %: %', file.path, coalesce(result.error, 'no such file');
        END IF;
        INSERT INTO eval.shapes
        VALUES (dir, file.id, file.path, file.label, file.split, file.class_size, result.mesh);
        IF file.number % 500 = 0 OR file.number = file.total THEN
            COMMIT;
            RAISE INFO 'read % of % files', file.number, file.total;
        END IF;
    END LOOP;
    IF NOT EXISTS (SELECT FROM eval.shapes
                   WHERE folder = dir AND class_size >= min_class AND mesh IS NOT NULL) THEN
        RAISE 'found no class of at least % meshes in %', min_class, dir
        USING HINT = 'Give PSB''s folder, or one with a subfolder for each class; or lower min_class.';
    END IF;
END $$;
