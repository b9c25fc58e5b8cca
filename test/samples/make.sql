-- Prints a name, type, text form and binary form for values of every type. See "make samples".
CREATE TABLE samples (name text, type regtype, text_form text, binary_form bytea);
CREATE PROCEDURE keep(name text, value anyelement) LANGUAGE plpgsql AS $$
BEGIN
	EXECUTE format('INSERT INTO samples VALUES ($1, $2, $3::text, %s($3))',
		(SELECT typsend FROM pg_type WHERE oid = pg_typeof(value)))
	USING name, pg_typeof(value), value;
END $$;

CREATE TABLE views AS
	SELECT label, depth, photo_read(thumbnail(depth, 32)) AS photo
	FROM unnest('{box,torus,mug}'::text[]) AS label, render_views(generate_mesh(1, label), 6, 48);

DO $$
DECLARE
	part mesh := generate_mesh(1, 'box');
	probe views := (SELECT v FROM views AS v WHERE label = 'mug' LIMIT 1);
	encoder shape_encoder;
	classifier shape_classifier;
	locator shape_locator;
	recipe text;
	method text;
BEGIN
	CALL keep('mesh', part);
	CALL keep('built-in vector', embed(part));
	CALL keep('depth', probe.depth);
	CALL keep('photo', probe.photo);
	CALL keep('sensor depth', depth_read(depth_write(depth_from_array('{{1,2,0},{1.5,2,3}}'), 'png'),
		scale => 1000, fx => 525, fy => 525, cx => 1, cy => 0.5));

	FOREACH recipe IN ARRAY ARRAY[
		'{"preset": "kayim2014", "words": 2}',
		'{"preset": "kayim2014", "words": 2, "encoding": "vlad", "keypoints": "sift"}',
		'{"preset": "kayim2014", "words": 4, "encoding": "bow", "descriptor": "pca-sift", "pca": 4}',
		'{"words": 2, "pca": 4, "dims": 8}'
	] LOOP
		encoder := (SELECT train_encoder(depth, recipe::jsonb) FROM views);
		CALL keep(recipe, encoder);
		CALL keep(recipe, embed(probe.depth, encoder));
	END LOOP;

	FOREACH method IN ARRAY '{svm,kernel-svm,knn,svm-knn,mlp}'::text[] LOOP
		classifier := (SELECT train_classifier(embed(depth, encoder), label,
			classifier_options(method, hidden => CASE method WHEN 'mlp' THEN 4 END)) FROM views);
		CALL keep(method, classifier);
		CALL keep(method, scores(embed(probe.depth, encoder), classifier));
	END LOOP;

	classifier := (SELECT train_classifier(photo, label, '{"words": 2, "pca": 4}') FROM views);
	CALL keep('photos', classifier);
	CALL keep('photos', scores(probe.photo, classifier));

	CALL keep('cloud', cloud_with_unit(mesh_sample(part, 50), 'mm'));
	CALL keep('cloud with a grid', depth_to_cloud(depth_from_array('{{1,2,0},{1.5,2,3}}', fx => 525)));
	CALL keep('v2 vector', embed(part, 'v2'));
	CALL keep('v2 views', embed_views(part));
	locator := (SELECT train_locator(mesh, 'box') FROM mesh_with_unit(part, '0.1 m') AS mesh);
	CALL keep('locator', locator);
END $$;

SELECT confusion(label, left(label, 3)) AS matrix FROM views \gset
CALL keep('matrix', :'matrix'::confusion_matrix);
CALL keep('pool', pool_scores_add('', '{"probabilities": {"mug": 0.75, "box": 0.25}}'));

-- Most text forms are the binary form's digits, which need not be stored twice.
UPDATE samples SET binary_form = NULL WHERE encode(binary_form, 'hex') = text_form;
COPY samples TO STDOUT;
