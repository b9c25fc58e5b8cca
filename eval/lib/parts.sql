-- The temporary table parts: the STL files under :dir whose paths match :pattern and that hold a
-- mesh, or every :every-th of them. Also the function pg_temp.moved(mesh, seed).
\ir shapes.sql
\ir folder.sql
\if :{?every} \else \set every 1 \endif
\setenv PARTS_FOLDER :dir

CREATE TEMP TABLE listing (path text);
\copy listing FROM PROGRAM 'cd "$PARTS_FOLDER" && find . -type f | cut -c3-' (FORMAT csv, DELIMITER E'\t', QUOTE E'\b')

CREATE TEMP TABLE parts AS
SELECT id, path, mesh, sqrt((b[4] - b[1]) ^ 2 + (b[5] - b[2]) ^ 2 + (b[6] - b[3]) ^ 2) AS diameter
FROM (SELECT row_number() OVER (ORDER BY path COLLATE "C") AS id, path
      FROM listing WHERE path ~* '\.stl$' AND path ~ :'pattern') files,
     mesh_try_read(pg_read_binary_file(:'dir' || '/' || path)), mesh_bounds(mesh) b
WHERE id % :every = 0 AND mesh IS NOT NULL;

-- Turned at random, and moved by about its own size.
CREATE FUNCTION pg_temp.moved(mesh mesh, seed bigint) RETURNS mesh
RETURN (SELECT mesh_transform(mesh_transform(mesh, eval.random_rotation(seed)),
                              ARRAY[[1, 0, 0, b[4] - b[1]], [0, 1, 0, b[2] - b[5]], [0, 0, 1, b[6] - b[3]], [0, 0, 0, 1]])
        FROM mesh_bounds(mesh) b);
