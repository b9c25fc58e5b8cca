-- Search in a large catalog of generated shapes: the recall of the pgvector index that
-- docs/search.md describes, and the time of a query with and without it. It needs pgvector.
-- A database keeps its catalog, so take a new one for another number of shapes.
--
--   psql [-v shapes=100000] [-v queries=100] -f eval/search_index.sql
\if :{?shapes} \else \set shapes 100000 \endif
\if :{?queries} \else \set queries 100 \endif
\ir lib/shapes.sql
CREATE EXTENSION IF NOT EXISTS vector;
SET maintenance_work_mem = '1GB';
SET max_parallel_workers_per_gather = 0;

CREATE TABLE IF NOT EXISTS eval.catalog (id integer PRIMARY KEY, vec shapevec NOT NULL);
SELECT format('INSERT INTO eval.catalog SELECT id, embed(generate_mesh(id)) '
              'FROM generate_series(%s, %s) id', first, least(first + 4999, :shapes)),
       format('DO $$ BEGIN RAISE INFO ''embedded %s shapes''; END $$', least(first + 4999, :shapes))
FROM generate_series((SELECT coalesce(max(id), 0) + 1 FROM eval.catalog), :shapes, 5000) first \gexec

-- The queries are shapes from outside the catalog.
CREATE TEMP TABLE queries AS
SELECT embed(generate_mesh(:shapes + i)) AS vec FROM generate_series(1, :queries) i;
SELECT shapevec_dims(vec) AS dims FROM queries LIMIT 1 \gset

\warn indexing
CREATE INDEX IF NOT EXISTS catalog_hnsw ON eval.catalog
USING hnsw ((vec::real[]::halfvec(:dims)) halfvec_cosine_ops);
CREATE TABLE IF NOT EXISTS eval.as_vector AS SELECT id, vec::real[]::vector FROM eval.catalog;
CREATE TABLE IF NOT EXISTS eval.as_halfvec AS SELECT id, vec::real[]::halfvec FROM eval.catalog;
VACUUM ANALYZE eval.catalog, eval.as_vector, eval.as_halfvec;
SET hnsw.ef_search = 100;
SET hnsw.iterative_scan = relaxed_order;

-- A result counts as right if it is as near as the exact tenth: a catalog may hold equal vectors.
CREATE FUNCTION pg_temp.measure(search text, filter text, queries integer,
                                OUT recall numeric, OUT median_ms numeric) LANGUAGE plpgsql AS $$
DECLARE
    query shapevec;
    started timestamptz;
    found integer[];
    tenth float8;
    times float8[];
    shares float8[];
BEGIN
    FOR query IN SELECT vec FROM queries LIMIT measure.queries LOOP
        started := clock_timestamp();
        EXECUTE format('SELECT ARRAY(%s)', format(search, filter)) INTO found USING query;
        times := times || 1000 * extract(epoch FROM clock_timestamp() - started)::float8;
        EXECUTE format('SELECT vec <=> $1 FROM eval.catalog WHERE %s ORDER BY 1 OFFSET 9 LIMIT 1', filter)
        INTO tenth USING query;
        shares := shares || (SELECT count(*) / 10.0::float8 FROM eval.catalog
                             WHERE id = ANY (found) AND vec <=> query <= tenth + 1e-6);
    END LOOP;
    SELECT round(avg(share)::numeric, 3), round(percentile_disc(0.5) WITHIN GROUP (ORDER BY ms)::numeric, 1)
    INTO recall, median_ms FROM unnest(shares, times) t (share, ms);
END $$;

SELECT format('SELECT id FROM (SELECT id, vec FROM eval.catalog WHERE %%s ORDER BY '
              'vec::real[]::halfvec(%s) <=> $1::real[]::halfvec LIMIT 40) near '
              'ORDER BY vec <=> $1 LIMIT 10', :dims) AS indexed \gset

\warn searching
SELECT name AS search, measured.*
FROM (VALUES
    ('index', :'indexed', 'true', :queries),
    ('index, one row in ten', :'indexed', 'id % 10 = 0', :queries),
    ('exact scan', 'SELECT id FROM eval.catalog ORDER BY vec <=> $1 LIMIT 10', 'true', 11),
    ('exact scan of pgvector''s halfvec',
     'SELECT id FROM eval.as_halfvec ORDER BY vec <=> $1::real[]::halfvec LIMIT 10', 'true', 11),
    ('exact scan of pgvector''s vector',
     'SELECT id FROM eval.as_vector ORDER BY vec <=> $1::real[]::vector LIMIT 10', 'true', 11)
) searches (name, search, filter, queries), pg_temp.measure(search, filter, queries) measured;
