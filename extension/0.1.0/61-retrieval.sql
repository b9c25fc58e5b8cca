
CREATE TYPE shape_retrieval AS (
    nn float8, first_tier float8, second_tier float8, e_measure float8, dcg float8, map float8
);
COMMENT ON TYPE shape_retrieval IS 'measures of retrieval, each from 0 to 1';

CREATE FUNCTION retrieval_combine(bytea, bytea) RETURNS bytea
AS 'MODULE_PATHNAME', 'pgshape_retrieval_combine' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION retrieval_combine(bytea, bytea) IS 'combination of retrieval()';

CREATE FUNCTION retrieval_final(bytea) RETURNS shape_retrieval
AS 'MODULE_PATHNAME', 'pgshape_retrieval_final' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 400;
COMMENT ON FUNCTION retrieval_final(bytea) IS 'result of retrieval()';

CREATE FUNCTION retrieval_add(bytea, bigint, text, bigint, text, float8) RETURNS bytea
AS 'MODULE_PATHNAME', 'pgshape_retrieval_add_bigint' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION retrieval_add(bytea, bigint, text, bigint, text, float8)
IS 'transition of retrieval()';

CREATE AGGREGATE retrieval(query_id bigint, query_label text, id bigint, label text, distance float8) (
    SFUNC = retrieval_add, STYPE = bytea, INITCOND = E'\\x00000000', SSPACE = 65536,
    COMBINEFUNC = retrieval_combine, FINALFUNC = retrieval_final, PARALLEL = SAFE
);
COMMENT ON AGGREGATE retrieval(bigint, text, bigint, text, float8)
IS 'the Princeton Shape Benchmark''s measures and mAP, from a row for each query and result';

CREATE FUNCTION retrieval_add(bytea, text, text, text, text, float8) RETURNS bytea
AS 'MODULE_PATHNAME', 'pgshape_retrieval_add_text' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION retrieval_add(bytea, text, text, text, text, float8)
IS 'transition of retrieval()';

CREATE AGGREGATE retrieval(query_id text, query_label text, id text, label text, distance float8) (
    SFUNC = retrieval_add, STYPE = bytea, INITCOND = E'\\x00000000', SSPACE = 65536,
    COMBINEFUNC = retrieval_combine, FINALFUNC = retrieval_final, PARALLEL = SAFE
);
COMMENT ON AGGREGATE retrieval(text, text, text, text, float8)
IS 'the Princeton Shape Benchmark''s measures and mAP, from a row for each query and result';
