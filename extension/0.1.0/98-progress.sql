
CREATE FUNCTION shape_progress(OUT pid int, OUT phase text, OUT done bigint, OUT total bigint,
	OUT phase_start timestamptz) RETURNS SETOF record
	AS 'MODULE_PATHNAME', 'pgshape_progress' LANGUAGE C STABLE STRICT PARALLEL RESTRICTED ROWS 2;
COMMENT ON FUNCTION shape_progress() IS 'the rows behind the view shape_progress';

CREATE VIEW shape_progress AS
	SELECT pid, a.datname, p.phase, p.done, p.total,
		round(100.0 * p.done::numeric / p.total::numeric, 1) AS percent,
		p.phase_start, a.query
	FROM shape_progress() AS p JOIN pg_catalog.pg_stat_activity AS a USING (pid);
COMMENT ON VIEW shape_progress IS 'the phase and progress of each training run on this server';
GRANT SELECT ON shape_progress TO PUBLIC;
