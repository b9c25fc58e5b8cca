-- Prints some trained encoders, and the vectors that they and the built-in ones give the pinned inputs.
\ir pinned.sql

INSERT INTO shape_encoders
SELECT name, (SELECT train_encoder(mesh, options::jsonb) FROM meshes)
FROM (VALUES
	('default', '{"words": 4, "pca": 8, "samples": 8000, "dims": 24}'),
	('upright', '{"words": 4, "pca": 8, "samples": 8000, "dims": 24, "upright": true}'),
	('thesis', '{"preset": "kayim2014", "words": 2, "pca": 8, "samples": 8000}')
) AS recipes (name, options);

INSERT INTO shape_encoders
SELECT name, (SELECT train_encoder(photo, options::jsonb) FROM photos)
FROM (VALUES
	('photos', '{"words": 4, "pca": 8, "samples": 8000}'),
	('photos as in the slides', '{"preset": "muralidharan2012"}')
) AS recipes (name, options);

COPY (SELECT name, NULL, encoder::text FROM shape_encoders
	UNION ALL SELECT encoder, input, vec::text FROM vectors ORDER BY 1, 2) TO STDOUT;
