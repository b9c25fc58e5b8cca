-- Does a copy find its original? Each mesh is rotated at random, rescaled, moved, written in one of
-- five formats and read back. Its vector then queries those of all the originals.
--
--   psql -v dir=/data/psb [-v every=10] [-v encoder=v1] -f eval/copies.sql
--
-- With every=N only each Nth mesh is copied.
\if :{?every} \else \set every 1 \endif
\if :{?encoder} \else \set encoder v2 \endif
\ir load.sql
\ir lib/copies.sql

DROP TABLE IF EXISTS eval.original_vectors, eval.copy_vectors;
CREATE TABLE eval.original_vectors AS
SELECT id, md5(mesh_send(mesh)) AS digest, embed(mesh, :'encoder') AS vec
FROM eval.shapes WHERE folder = :'dir' AND mesh IS NOT NULL;

CREATE TABLE eval.copy_vectors AS
SELECT id, embed(eval.exported_copy(mesh, id, eval.random_scale(id)), :'encoder') AS vec
FROM eval.shapes WHERE folder = :'dir' AND mesh IS NOT NULL AND id % :every = 0;

-- A library may hold the same surface twice in different bytes, so that neither is the nearer.
SELECT count(*) AS copies,
       eval.percent(avg((hit.digest = original.digest)::int)) AS "original or its twin first",
       eval.percent(avg(CASE WHEN hit.digest = original.digest THEN 1 ELSE
           ((mesh_compare((SELECT mesh FROM eval.shapes WHERE folder = :'dir' AND id = hit.id),
                          (SELECT mesh FROM eval.shapes WHERE folder = :'dir' AND id = copy.id))
            ).deviation < 0.0003)::int END)) AS "the same surface first"
FROM eval.copy_vectors copy
JOIN eval.original_vectors original USING (id)
CROSS JOIN LATERAL (SELECT * FROM eval.original_vectors ORDER BY vec <=> copy.vec, id LIMIT 1) hit;
