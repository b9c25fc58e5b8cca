-- Prints the built-in encoder v1 in base 64; `make builtin` decodes it into the build folder.
--
-- It learns only from generated shapes. Another processor or build rounds differently and so gives
-- an encoder with another digest, whose vectors cannot be compared with stored ones: a released
-- v1.encoder must never be replaced.
\set ON_ERROR_STOP on
SET maintenance_work_mem = '1GB';

SELECT encode(shape_encoder_send(
	train_encoder(generate_mesh(seed), encoder_options(dims => 256, samples => 200000, extra => '{"variants": 0, "whitening": 0.5}'))
), 'base64')
FROM generate_series(1, 3000) seed;
