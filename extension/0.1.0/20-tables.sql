
CREATE TABLE shape_encoders (
	name text PRIMARY KEY,
	encoder shape_encoder NOT NULL
);
COMMENT ON TABLE shape_encoders IS 'encoders that calls can refer to by name';

CREATE TABLE shape_classifiers (
	name text PRIMARY KEY,
	classifier shape_classifier NOT NULL
);
COMMENT ON TABLE shape_classifiers IS
	'classifiers that calls can refer to by name; "default" serves those that name none';

SELECT pg_catalog.pg_extension_config_dump('shape_encoders', '');
SELECT pg_catalog.pg_extension_config_dump('shape_classifiers', '');

GRANT SELECT ON shape_encoders, shape_classifiers TO PUBLIC;
