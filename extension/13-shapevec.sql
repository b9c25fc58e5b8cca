
CREATE TYPE shapevec;

CREATE FUNCTION shapevec_in(cstring) RETURNS shapevec
AS 'MODULE_PATHNAME', 'pgshape_shapevec_in' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION shapevec_out(shapevec) RETURNS cstring
AS 'MODULE_PATHNAME', 'pgshape_value_out' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION shapevec_recv(internal) RETURNS shapevec
AS 'MODULE_PATHNAME', 'pgshape_shapevec_recv' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION shapevec_send(shapevec) RETURNS bytea
AS 'MODULE_PATHNAME', 'pgshape_value_send' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;

CREATE TYPE shapevec (
    INPUT = shapevec_in, OUTPUT = shapevec_out, RECEIVE = shapevec_recv, SEND = shapevec_send,
    ALIGNMENT = int4, STORAGE = external
);
