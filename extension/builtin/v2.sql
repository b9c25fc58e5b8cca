-- Prints the built-in encoder v2 in base 64; `make builtin` stores it as v2.encoder.
--
-- It learns only from generated shapes: four relatives of each design. For a quarter of the designs the
-- class is the whole family, and for the others the design. Families that vary more get more designs.
-- As with v1, another processor or build gives another digest: never replace a released v2.encoder.
\set ON_ERROR_STOP on
SET maintenance_work_mem = '4GB';

WITH families AS (
	SELECT family, CASE
		WHEN family IN ('creature', 'composition') THEN 160
		WHEN family IN ('person', 'quadruped', 'airplane', 'chair', 'table', 'car', 'mount') THEN 64
		WHEN family IN (SELECT * FROM mesh_families(1)) THEN 32
		ELSE 24 END AS designs
	FROM mesh_families(2)
)
SELECT encode(shape_encoder_send(train_encoder(
	generate_mesh(seed, family, relative),
	encoder_options(dims => 384, samples => 200000, extra => '{"variants": 0, "inside": 0.43, "view_pairs": 6000}'),
	CASE seed % 4 WHEN 0 THEN family ELSE family || ' ' || seed END
)), 'base64')
FROM families, generate_series(1, designs) seed, generate_series(0, 3) relative;
