-- Altered copies of meshes, the same on every run.

-- From 0.01 to 100.
CREATE OR REPLACE FUNCTION eval.random_scale(seed bigint) RETURNS float8
IMMUTABLE PARALLEL SAFE RETURN 100 ^ (hashint8extended(seed, 7) / 2::float8 ^ 63);

-- Rotated, rescaled, moved, and passed through a file. A negative scale mirrors it.
CREATE OR REPLACE FUNCTION eval.exported_copy(mesh mesh, seed bigint, scale float8) RETURNS mesh
IMMUTABLE PARALLEL SAFE COST 40000
RETURN mesh_read(mesh_write(
    mesh_transform(mesh_transform(mesh, eval.random_rotation(seed)),
                   ARRAY[[scale, 0, 0, 3 * scale], [0, scale, 0, scale], [0, 0, scale, 0], [0, 0, 0, 1]]),
    ('{stl,ply,obj,off,stl-ascii}'::text[])[1 + abs(hashint8(seed) % 5)]));

-- Vertices that share a cell of a grid merge at their mean (Rossignac and Borrel 1993). A cell's
-- side is the diagonal of the bounding box over `cells`.
CREATE OR REPLACE FUNCTION eval.decimated_copy(mesh mesh, cells int) RETURNS mesh
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE COST 400000 AS $$
DECLARE
    v float8[] := mesh_vertices(mesh);
    f int[] := mesh_faces(mesh);
    bounds float8[] := mesh_bounds(mesh);
    side float8 := sqrt((bounds[4] - bounds[1]) ^ 2 + (bounds[5] - bounds[2]) ^ 2
                        + (bounds[6] - bounds[3]) ^ 2) / cells;
    merged int[];
BEGIN
    SELECT array_agg(mean ORDER BY i), array_agg(first ORDER BY i) INTO v, merged
    FROM (SELECT i, min(i) OVER cell AS first,
                 ARRAY[avg(v[i][1]) OVER cell, avg(v[i][2]) OVER cell, avg(v[i][3]) OVER cell] AS mean
          FROM generate_series(1, array_length(v, 1)) i
          WINDOW cell AS (PARTITION BY floor(v[i][1] / side), floor(v[i][2] / side),
                                       floor(v[i][3] / side))) vertices;
    SELECT array_agg(ARRAY[a, b, c]) INTO f
    FROM generate_series(1, array_length(f, 1)) i,
         LATERAL (VALUES (merged[f[i][1]], merged[f[i][2]], merged[f[i][3]])) corners (a, b, c)
    WHERE a <> b AND b <> c AND c <> a;
    RETURN mesh_from_arrays(v, f);
END $$;
