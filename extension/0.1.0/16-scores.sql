
CREATE TYPE shape_scores;

CREATE FUNCTION shape_scores_in(cstring) RETURNS shape_scores
	AS 'MODULE_PATHNAME', 'pgshape_shape_scores_in' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION shape_scores_out(shape_scores) RETURNS cstring
	AS 'MODULE_PATHNAME', 'pgshape_shape_scores_out' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION shape_scores_recv(internal) RETURNS shape_scores
	AS 'MODULE_PATHNAME', 'pgshape_shape_scores_recv' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION shape_scores_send(shape_scores) RETURNS bytea
	AS 'MODULE_PATHNAME', 'pgshape_value_send' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;

CREATE TYPE shape_scores (
	INPUT = shape_scores_in, OUTPUT = shape_scores_out,
	RECEIVE = shape_scores_recv, SEND = shape_scores_send,
	ALIGNMENT = int4, STORAGE = external
);

COMMENT ON TYPE shape_scores IS 'a probability for each label';
COMMENT ON FUNCTION shape_scores_in(cstring) IS 'text input';
COMMENT ON FUNCTION shape_scores_out(shape_scores) IS 'text output';
COMMENT ON FUNCTION shape_scores_recv(internal) IS 'binary input';
COMMENT ON FUNCTION shape_scores_send(shape_scores) IS 'binary output';

CREATE TYPE shape_pool;

CREATE FUNCTION shape_pool_in(cstring) RETURNS shape_pool
	AS 'MODULE_PATHNAME', 'pgshape_shape_pool_in' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION shape_pool_out(shape_pool) RETURNS cstring
	AS 'MODULE_PATHNAME', 'pgshape_value_out' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION shape_pool_recv(internal) RETURNS shape_pool
	AS 'MODULE_PATHNAME', 'pgshape_shape_pool_recv' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
CREATE FUNCTION shape_pool_send(shape_pool) RETURNS bytea
	AS 'MODULE_PATHNAME', 'pgshape_value_send' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;

CREATE TYPE shape_pool (
	INPUT = shape_pool_in, OUTPUT = shape_pool_out,
	RECEIVE = shape_pool_recv, SEND = shape_pool_send,
	ALIGNMENT = int4, STORAGE = external
);

COMMENT ON TYPE shape_pool IS 'the running state of classify() and pool(shape_scores)';
COMMENT ON FUNCTION shape_pool_in(cstring) IS 'text input';
COMMENT ON FUNCTION shape_pool_out(shape_pool) IS 'text output';
COMMENT ON FUNCTION shape_pool_recv(internal) IS 'binary input';
COMMENT ON FUNCTION shape_pool_send(shape_pool) IS 'binary output';

CREATE FUNCTION best_label(scores shape_scores) RETURNS text
	AS 'MODULE_PATHNAME', 'pgshape_best_label' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;
CREATE FUNCTION familiarity(scores shape_scores) RETURNS real
	AS 'MODULE_PATHNAME', 'pgshape_familiarity' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;
CREATE FUNCTION ranking(scores shape_scores) RETURNS TABLE (label text, probability real)
	AS 'MODULE_PATHNAME', 'pgshape_ranking' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE
	COST 200 ROWS 20;

COMMENT ON FUNCTION best_label(shape_scores) IS
	'the most probable label; NULL if the detector found nothing';
COMMENT ON FUNCTION familiarity(shape_scores) IS
	'from 0 to 1, low for a thing unlike all the training data';
COMMENT ON FUNCTION ranking(shape_scores) IS 'each label and its probability, best first';

CREATE FUNCTION pool_scores_add(shape_pool, shape_scores) RETURNS shape_pool
	AS 'MODULE_PATHNAME', 'pgshape_pool_scores_add' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
CREATE FUNCTION pool_scores_add(shape_pool, shape_scores, text) RETURNS shape_pool
	AS 'MODULE_PATHNAME', 'pgshape_pool_scores_add' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
CREATE FUNCTION pool_scores_combine(shape_pool, shape_pool) RETURNS shape_pool
	AS 'MODULE_PATHNAME', 'pgshape_pool_scores_combine' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE
	COST 20;
CREATE FUNCTION pool_scores_final(shape_pool) RETURNS shape_scores
	AS 'MODULE_PATHNAME', 'pgshape_pool_scores_final' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE
	COST 20;

CREATE AGGREGATE pool(scores shape_scores) (
	SFUNC = pool_scores_add, STYPE = shape_pool, INITCOND = '', SSPACE = 1024,
	COMBINEFUNC = pool_scores_combine, FINALFUNC = pool_scores_final, PARALLEL = SAFE
);
CREATE AGGREGATE pool(scores shape_scores, pooling text) (
	SFUNC = pool_scores_add, STYPE = shape_pool, INITCOND = '', SSPACE = 1024,
	COMBINEFUNC = pool_scores_combine, FINALFUNC = pool_scores_final, PARALLEL = SAFE
);

COMMENT ON FUNCTION pool_scores_add(shape_pool, shape_scores) IS 'part of pool()';
COMMENT ON FUNCTION pool_scores_add(shape_pool, shape_scores, text) IS 'part of pool()';
COMMENT ON FUNCTION pool_scores_combine(shape_pool, shape_pool) IS 'part of pool() and classify()';
COMMENT ON FUNCTION pool_scores_final(shape_pool) IS 'part of pool()';
COMMENT ON AGGREGATE pool(shape_scores) IS 'scores averaged across views or methods';
COMMENT ON AGGREGATE pool(shape_scores, text) IS
	'scores pooled across views or methods, by ''average'', ''vote'' or ''max''';
