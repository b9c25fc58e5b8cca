-- Whether mesh_align puts pieces and noisy scans of parts back, and what overlap they get on other
-- parts. A part's diameter is the diagonal of its bounding box.
--
--   make build/eval/pieces
--   psql -v dir=/data/cad-parts [-v pattern=REGEX] [-v every=4] -f eval/align.sql
\if :{?pattern} \else \set pattern '^(prusa|so-arm100)/' \endif
\if :{?threshold} \else \set threshold 0.8 \endif
\set kinds 'half third scan'
\ir lib/parts.sql
\ir lib/cases.sql

CREATE FUNCTION pg_temp.aligned(piece cases, target mesh, OUT transform float8[], OUT overlap float8)
BEGIN ATOMIC
    SELECT transform, overlap FROM mesh_align(piece.mesh, target) WHERE piece.cloud IS NULL
    UNION ALL
    SELECT transform, overlap FROM mesh_align(piece.cloud, target);
END;

-- The farthest that a 4x4 matrix, after another, takes any of a cloud's points from where it was.
CREATE FUNCTION pg_temp.farthest_moved(cloud point_cloud, first float8[], second float8[]) RETURNS float8
RETURN (SELECT max(sqrt((p[i][1] - q[i][1]) ^ 2 + (p[i][2] - q[i][2]) ^ 2 + (p[i][3] - q[i][3]) ^ 2))
        FROM cloud_points(cloud) p, cloud_points(cloud_transform(cloud_transform(cloud, first), second)) q,
             generate_series(1, cloud_count(cloud)) i);

-- A piece of a symmetric part may go back to another place than it came from, and lie on it as well.
CREATE TEMP TABLE own AS
SELECT id, kind, overlap, pg_temp.farthest_moved(cloud_sample(points, 200), transform, motion) / diameter AS off_place,
       (SELECT max(d) FROM unnest(cloud_distances(cloud_transform(points, transform), parts.mesh)) d)
           / diameter AS off_surface
FROM cases JOIN parts USING (id), pg_temp.aligned(cases, parts.mesh), mesh_sample(cases.mesh, 5000, 1) points;

SELECT kind, count(*) AS pieces, eval.percent(avg((off_surface < 0.01)::int)) AS "on the surface",
       eval.percent(avg((off_place < 0.01)::int)) AS "in the same place",
       eval.percent(avg((overlap < :threshold)::int)) AS "under the threshold",
       round(percentile_cont(0.5) WITHIN GROUP (ORDER BY overlap)::numeric, 3) AS "median overlap"
FROM own GROUP BY kind ORDER BY kind;

-- Another part has a different file name, since revisions of one part do hold the same pieces.
CREATE TEMP TABLE foreign_pieces AS
SELECT cases.id, other.id AS other, kind, overlap
FROM cases JOIN parts USING (id),
     LATERAL (SELECT * FROM parts other
              WHERE lower(substring(other.path FROM '[^/]*$')) <> lower(substring(parts.path FROM '[^/]*$'))
              ORDER BY hashtextextended(kind, 1000 * cases.id + other.id) LIMIT 1) other,
     pg_temp.aligned(cases, other.mesh);

SELECT kind, count(*) AS "on other parts", eval.percent(avg((overlap >= :threshold)::int)) AS "over the threshold",
       round(percentile_cont(0.5) WITHIN GROUP (ORDER BY overlap)::numeric, 3) AS "median overlap",
       round(percentile_cont(0.95) WITHIN GROUP (ORDER BY overlap)::numeric, 3) AS "95th percentile"
FROM foreign_pieces GROUP BY kind ORDER BY kind;

SELECT kind, round(overlap::numeric, 3) AS overlap, piece.path AS piece, other.path AS "lies on"
FROM foreign_pieces f JOIN parts piece USING (id) JOIN parts other ON other.id = f.other
WHERE overlap >= :threshold ORDER BY overlap DESC;
