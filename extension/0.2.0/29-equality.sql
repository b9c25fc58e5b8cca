
-- Equality, order and hashes for every base type that the extension has made so far. A new type
-- needs no line here: its file only has to sort before this one.
DO $$
DECLARE
	type name;
	kind text;
	op record;
BEGIN
	FOR type IN
		SELECT typname FROM pg_type JOIN pg_proc ON pg_proc.oid = typinput::oid
		WHERE probin = 'MODULE_PATHNAME' ORDER BY typname
	LOOP
		kind := CASE WHEN type = 'shapevec' THEN 'shapevec' ELSE 'value' END;

		FOR op IN
			SELECT * FROM (VALUES
				('eq', '=', '=', '<>', 'eq', ', HASHES, MERGES', 'equal'),
				('ne', '<>', '<>', '=', 'neq', '', 'not equal'),
				('lt', '<', '>', '>=', 'scalarlt', '', 'sorts before'),
				('le', '<=', '>=', '>', 'scalarle', '', 'sorts before, or is equal'),
				('gt', '>', '<', '<=', 'scalargt', '', 'sorts after'),
				('ge', '>=', '<=', '<', 'scalarge', '', 'sorts after, or is equal')
			) AS ops (name, sign, commutator, negator, estimator, joins, meaning)
		LOOP
			EXECUTE pg_catalog.format($sql$
				CREATE FUNCTION %1$s_%3$s(%1$s, %1$s) RETURNS boolean
					AS 'MODULE_PATHNAME', 'pgshape_%2$s_%3$s' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
				CREATE OPERATOR %4$s (
					LEFTARG = %1$s, RIGHTARG = %1$s, FUNCTION = %1$s_%3$s,
					COMMUTATOR = %5$s, NEGATOR = %6$s,
					RESTRICT = pg_catalog.%7$ssel, JOIN = pg_catalog.%7$sjoinsel %8$s
				);
				COMMENT ON FUNCTION %1$s_%3$s(%1$s, %1$s) IS 'part of the operator %4$s';
				COMMENT ON OPERATOR %4$s (%1$s, %1$s) IS %9$L;
			$sql$, type, kind, op.name, op.sign, op.commutator, op.negator, op.estimator, op.joins,
				op.meaning);
		END LOOP;

		EXECUTE pg_catalog.format($sql$
			CREATE FUNCTION %1$s_cmp(%1$s, %1$s) RETURNS int
				AS 'MODULE_PATHNAME', 'pgshape_%2$s_cmp' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
			CREATE OPERATOR CLASS %1$s_ops DEFAULT FOR TYPE %1$s USING btree AS
				OPERATOR 1 <, OPERATOR 2 <=, OPERATOR 3 =, OPERATOR 4 >=, OPERATOR 5 >,
				FUNCTION 1 %1$s_cmp(%1$s, %1$s);
			COMMENT ON FUNCTION %1$s_cmp(%1$s, %1$s) IS 'part of the btree operator class';
			COMMENT ON OPERATOR CLASS %1$s_ops USING btree IS 'an order that says nothing of likeness';
			COMMENT ON OPERATOR FAMILY %1$s_ops USING btree IS 'an order that says nothing of likeness';

			CREATE FUNCTION %1$s_hash(%1$s) RETURNS int
				AS 'MODULE_PATHNAME', 'pgshape_%2$s_hash' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
			CREATE FUNCTION %1$s_hash_extended(%1$s, bigint) RETURNS bigint
				AS 'MODULE_PATHNAME', 'pgshape_%2$s_hash_extended' LANGUAGE C IMMUTABLE STRICT
				PARALLEL SAFE;
			CREATE OPERATOR CLASS %1$s_ops DEFAULT FOR TYPE %1$s USING hash AS
				OPERATOR 1 =, FUNCTION 1 %1$s_hash(%1$s), FUNCTION 2 %1$s_hash_extended(%1$s, bigint);
			COMMENT ON FUNCTION %1$s_hash(%1$s) IS 'part of the hash operator class';
			COMMENT ON FUNCTION %1$s_hash_extended(%1$s, bigint) IS 'part of the hash operator class';
			COMMENT ON OPERATOR CLASS %1$s_ops USING hash IS 'hashes of whole values';
			COMMENT ON OPERATOR FAMILY %1$s_ops USING hash IS 'hashes of whole values';
		$sql$, type, kind);
	END LOOP;
END
$$;
