-- A small catalog with its views and models. "default" labels shapes truly, "shouting" in capitals.
CREATE TABLE parts (id int PRIMARY KEY, label text, mesh mesh);
INSERT INTO parts
SELECT row_number() OVER (ORDER BY label, seed), label, generate_mesh(seed, label)
FROM unnest(ARRAY['mug', 'chair', 'airplane']) AS label, generate_series(1, 4) AS seed;

CREATE TABLE scans (id int PRIMARY KEY, part int, label text, depth depth_image);
INSERT INTO scans
SELECT row_number() OVER (ORDER BY id, view), id, label, depth FROM parts, render_views(mesh, 4, 96);

INSERT INTO shape_encoders
SELECT 'small', train_encoder(depth, encoder_options(words => 8, samples => 2000)) FROM scans;
INSERT INTO shape_classifiers
SELECT 'default', train_classifier(depth, label, classifier_options(encoder => 'small')) FROM scans;
INSERT INTO shape_classifiers
SELECT 'shouting', train_classifier(depth, upper(label), classifier_options(encoder => 'small'))
FROM scans;
ANALYZE parts, scans;
