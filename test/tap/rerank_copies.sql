-- In a series of like parts, the second stage still puts a query's own copy first.
BEGIN;
SELECT plan(1);

CREATE TABLE series AS
SELECT id, embed(mesh, 'v2') AS vec, embed_views(mesh) AS views
FROM generate_series(1, 40) id,
     mesh_transform(generate_mesh(1, 'gear'), ARRAY[[1, 0, 0], [0, 1 + id * 0.01, 0], [0, 0, 1 + id % 7 * 0.02]]) mesh;

SELECT is(count(*) FILTER (WHERE first <> q.id), 0::bigint, 'each part finds itself')
FROM series q, (SELECT array_agg(id) AS ids, array_agg(vec) AS vecs, array_agg(views) AS views FROM series) c,
     LATERAL (SELECT id AS first FROM rerank(q.vec, q.views, c.ids, c.vecs, c.views) LIMIT 1) r;

SELECT * FROM finish();
ROLLBACK;
