
CREATE FUNCTION rerank(query shapevec, ids anyarray, candidates shapevec[], neighbours float8 DEFAULT 6)
RETURNS TABLE (id anyelement, distance float8)
AS 'MODULE_PATHNAME', 'pgshape_rerank' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 100000 ROWS 200;
COMMENT ON FUNCTION rerank(shapevec, anyarray, shapevec[], float8)
IS 'a query''s nearest candidates, reordered by diffusion on their neighbour graph; best first';
