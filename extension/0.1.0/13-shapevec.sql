
CREATE TYPE shapevec;

CREATE FUNCTION shapevec_in(cstring) RETURNS shapevec
AS 'MODULE_PATHNAME', 'pgshape_shapevec_in'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 400;
COMMENT ON FUNCTION shapevec_in(cstring) IS 'text input';

CREATE FUNCTION shapevec_out(shapevec) RETURNS cstring
AS 'MODULE_PATHNAME', 'pgshape_shapevec_out'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 400;
COMMENT ON FUNCTION shapevec_out(shapevec) IS 'text output';

CREATE FUNCTION shapevec_recv(internal) RETURNS shapevec
AS 'MODULE_PATHNAME', 'pgshape_shapevec_recv'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shapevec_recv(internal) IS 'binary input';

CREATE FUNCTION shapevec_send(shapevec) RETURNS bytea
AS 'MODULE_PATHNAME', 'pgshape_value_send'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shapevec_send(shapevec) IS 'binary output';

CREATE TYPE shapevec (
    INPUT = shapevec_in, OUTPUT = shapevec_out, RECEIVE = shapevec_recv, SEND = shapevec_send,
    ALIGNMENT = int4, STORAGE = external
);
COMMENT ON TYPE shapevec IS 'the encoding of a view or a mesh, or plain numbers';

CREATE FUNCTION shapevec(real[]) RETURNS shapevec
AS 'MODULE_PATHNAME', 'pgshape_shapevec_from_array'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 4;
COMMENT ON FUNCTION shapevec(real[]) IS 'plain numbers as a vector';

CREATE FUNCTION shapevec(float8[]) RETURNS shapevec
AS 'MODULE_PATHNAME', 'pgshape_shapevec_from_array'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 8;
COMMENT ON FUNCTION shapevec(float8[]) IS 'plain numbers as a vector';

CREATE FUNCTION shapevec(integer[]) RETURNS shapevec
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN shapevec($1::real[]);
COMMENT ON FUNCTION shapevec(integer[]) IS 'plain numbers as a vector';

CREATE FUNCTION shapevec(numeric[]) RETURNS shapevec
LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE RETURN shapevec($1::real[]);
COMMENT ON FUNCTION shapevec(numeric[]) IS 'plain numbers as a vector';

CREATE FUNCTION shapevec_to_real(shapevec) RETURNS real[]
AS 'MODULE_PATHNAME', 'pgshape_shapevec_to_real'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 4;
COMMENT ON FUNCTION shapevec_to_real(shapevec) IS 'the numbers of a vector';

CREATE FUNCTION shapevec_to_float8(shapevec) RETURNS float8[]
AS 'MODULE_PATHNAME', 'pgshape_shapevec_to_float8'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 8;
COMMENT ON FUNCTION shapevec_to_float8(shapevec) IS 'the numbers of a vector';

CREATE CAST (real[] AS shapevec) WITH FUNCTION shapevec(real[]);
COMMENT ON CAST (real[] AS shapevec) IS 'plain numbers, from no encoder';
CREATE CAST (float8[] AS shapevec) WITH FUNCTION shapevec(float8[]);
COMMENT ON CAST (float8[] AS shapevec) IS 'plain numbers, from no encoder';
CREATE CAST (integer[] AS shapevec) WITH FUNCTION shapevec(integer[]);
COMMENT ON CAST (integer[] AS shapevec) IS 'plain numbers, from no encoder';
CREATE CAST (numeric[] AS shapevec) WITH FUNCTION shapevec(numeric[]);
COMMENT ON CAST (numeric[] AS shapevec) IS 'plain numbers, from no encoder';
CREATE CAST (shapevec AS real[]) WITH FUNCTION shapevec_to_real(shapevec);
COMMENT ON CAST (shapevec AS real[]) IS 'the numbers alone';
CREATE CAST (shapevec AS float8[]) WITH FUNCTION shapevec_to_float8(shapevec);
COMMENT ON CAST (shapevec AS float8[]) IS 'the numbers alone';

CREATE FUNCTION shapevec_dims(vec shapevec) RETURNS integer
AS 'MODULE_PATHNAME', 'pgshape_shapevec_dims'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shapevec_dims(shapevec) IS 'how many numbers a vector has';

CREATE FUNCTION shapevec_norm(vec shapevec) RETURNS float8
AS 'MODULE_PATHNAME', 'pgshape_shapevec_norm'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 3;
COMMENT ON FUNCTION shapevec_norm(shapevec) IS 'the Euclidean length of a vector';

CREATE FUNCTION shapevec_subject(vec shapevec) RETURNS text
AS 'MODULE_PATHNAME', 'pgshape_shapevec_subject'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shapevec_subject(shapevec) IS 'what a vector stands for: view or mesh';

CREATE FUNCTION shapevec_encoder(vec shapevec) RETURNS text
AS 'MODULE_PATHNAME', 'pgshape_shapevec_encoder'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION shapevec_encoder(shapevec)
IS 'the id of the encoder that made a vector, or NULL for plain numbers';

CREATE FUNCTION shapevec_cosine(shapevec, shapevec) RETURNS float8
AS 'MODULE_PATHNAME', 'pgshape_shapevec_cosine'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 3;
COMMENT ON FUNCTION shapevec_cosine(shapevec, shapevec) IS 'cosine distance, from 0 to 2';
CREATE OPERATOR <=> (
    LEFTARG = shapevec, RIGHTARG = shapevec, FUNCTION = shapevec_cosine, COMMUTATOR = <=>
);
COMMENT ON OPERATOR <=> (shapevec, shapevec) IS 'cosine distance, from 0 to 2';

CREATE FUNCTION shapevec_euclidean(shapevec, shapevec) RETURNS float8
AS 'MODULE_PATHNAME', 'pgshape_shapevec_euclidean'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 3;
COMMENT ON FUNCTION shapevec_euclidean(shapevec, shapevec) IS 'Euclidean distance';
CREATE OPERATOR <-> (
    LEFTARG = shapevec, RIGHTARG = shapevec, FUNCTION = shapevec_euclidean, COMMUTATOR = <->
);
COMMENT ON OPERATOR <-> (shapevec, shapevec) IS 'Euclidean distance';

CREATE FUNCTION shapevec_pool_add(bytea, shapevec) RETURNS bytea
AS 'MODULE_PATHNAME', 'pgshape_shapevec_pool_add'
LANGUAGE c IMMUTABLE PARALLEL SAFE COST 10;
COMMENT ON FUNCTION shapevec_pool_add(bytea, shapevec) IS 'transition of pool(shapevec)';

CREATE FUNCTION shapevec_pool_combine(bytea, bytea) RETURNS bytea
AS 'MODULE_PATHNAME', 'pgshape_shapevec_pool_combine'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION shapevec_pool_combine(bytea, bytea) IS 'combination of pool(shapevec)';

CREATE FUNCTION shapevec_pool_final(bytea) RETURNS shapevec
AS 'MODULE_PATHNAME', 'pgshape_shapevec_pool_final'
LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE COST 40;
COMMENT ON FUNCTION shapevec_pool_final(bytea) IS 'result of pool(shapevec)';

CREATE AGGREGATE pool(vec shapevec) (
    SFUNC = shapevec_pool_add, STYPE = bytea, SSPACE = 4128, COMBINEFUNC = shapevec_pool_combine,
    FINALFUNC = shapevec_pool_final, PARALLEL = SAFE
);
COMMENT ON AGGREGATE pool(shapevec)
IS 'the mean; for encodings it is scaled to unit length and stands for a whole mesh';
