
-- A partial state holds all its pairs in memory, so retrieval() no longer has any. Its state is
-- declared large, so that GROUP BY sorts the pairs of one group at a time.
CREATE OR REPLACE AGGREGATE retrieval(query_id bigint, query_label text, id bigint, label text, distance float8) (
	SFUNC = retrieval_add, STYPE = bytea, INITCOND = E'\\x00000000', SSPACE = 1000000000,
	FINALFUNC = retrieval_final, PARALLEL = SAFE
);
CREATE OR REPLACE AGGREGATE retrieval(query_id text, query_label text, id text, label text, distance float8) (
	SFUNC = retrieval_add, STYPE = bytea, INITCOND = E'\\x00000000', SSPACE = 1000000000,
	FINALFUNC = retrieval_final, PARALLEL = SAFE
);
