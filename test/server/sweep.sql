-- The view "calls" has a call of every function with each odd value in each place, and sound values in
-- the others. "sound_calls" has one for each function, with sound values only.
SET search_path = public, "3D shapes";

SELECT catalog_create('library') \g /dev/null
INSERT INTO library (path, label, mesh) SELECT i, nullif(i, 1), generate_mesh(i / 2, 'box') FROM generate_series(1, 3) i;
CREATE TABLE located AS
SELECT mesh, simulate_frame(ARRAY[mesh], 1, '{"objects": 1, "clutter": 0, "width": 160, "height": 120, "fx": 200}') AS frame
FROM mesh_with_unit(generate_mesh(1, 'box'), '0.1 m') AS mesh;
INSERT INTO shape_locators SELECT 'default', train_locator(mesh, 'box') FROM located;
INSERT INTO shape_classifiers
SELECT 'photos', train_classifier(photo, id::text, '{"words": 2, "samples": 200}') FROM others;
INSERT INTO shape_encoders SELECT 'photos', classifier_encoder('photos');

CREATE TABLE cases (id serial PRIMARY KEY, type regtype, value text, is_sound boolean DEFAULT false);
INSERT INTO cases (type, value, is_sound)
SELECT type::regtype, value, true FROM (VALUES
	('mesh', mesh_with_unit(generate_mesh(1, 'box'), 'm')::text),
	('mesh[]', ARRAY[mesh_with_unit(generate_mesh(1, 'box'), '0.1 m')]::text),
	('depth_image', (SELECT depth::text FROM render_views(generate_mesh(1, 'mug'), 1, 32))),
	('photo', photo_read(thumbnail(generate_mesh(1, 'mug'), 32))::text),
	('point_cloud', mesh_sample(mesh_with_unit(generate_mesh(1, 'box'), 'm'), 200)::text),
	('shapevec', (SELECT vec::text FROM scans WHERE id = 1)),
	('shapevec[]', (SELECT array_agg(vec)::text FROM scans WHERE id < 3)),
	('shape_encoder', (SELECT encoder::text FROM shape_encoders WHERE name = 'small')),
	('shape_classifier', (SELECT classifier::text FROM shape_classifiers WHERE name = 'default')),
	('shape_locator', (SELECT locator::text FROM shape_locators)),
	('shape_scores', (SELECT scores::text FROM others LIMIT 1)),
	('confusion_matrix', (SELECT matrix::text FROM others LIMIT 1)),
	('shape_pool', (SELECT pool_scores_add('', scores)::text FROM others LIMIT 1)),
	('bytea', mesh_write(generate_mesh(1, 'box'), 'ply')::text),
	('text', 'a'), ('varchar', 'y'), ('int', '2'), ('bigint', '2'), ('real', '1'), ('float8', '1'), ('boolean', 'true'),
	('regclass', 'public.library'),
	('jsonb', '{}'), ('real[]', '{{1,2},{3,4}}'), ('float8[]', '{{1,0,0},{0,1,0},{0,0,1}}'),
	('bigint[]', '{1,1}'), ('int[]', '{1,1}'), ('numeric[]', '{1,2}')
) AS sound (type, value);

INSERT INTO cases (type, value)
SELECT type, NULL FROM cases
UNION ALL
SELECT type, unnest(odd) FROM (VALUES
	('{int}'::regtype[], '{0,-1,1,2147483647,-2147483648}'::text[]),
	('{bigint}', '{0,-1,9223372036854775807,-9223372036854775808}'),
	('{real}', '{0,-1,NaN,Infinity,-Infinity,3e38,1e-44}'),
	('{float8}', '{0,-1,NaN,Infinity,-Infinity,1e308,1e-320}'),
	('{boolean}', '{false}'),
	('{regclass}', '{0,pg_catalog.pg_class,public.library_pkey}'),
	('{text,varchar}', ARRAY['', '%s%n%s', 'é'' "\', repeat('é', 20000)]),
	('{bytea}', ARRAY['', '\x00', '\x89504e470d0a1a0a', 'OFF 2000000000 2000000000 0']),
	('{jsonb}', ARRAY['null', '[]', '1', '{"": 1}', '{"seed": 1e400}', '{"views": [1]}', '{"seed": null}']),
	('{real[],float8[],numeric[]}', ARRAY['{}', '{NULL}', '{0}', '{{NaN}}', '{{0,0,0},{0,0,0},{0,0,0}}', '[5:6]={1,2}',
		'{{3e38,0,0},{0,3e38,0},{0,0,3e38}}', '{{1e-44,1},{1,Infinity}}', '{{{1}}}', '{{1,NULL},{1,1}}']),
	('{bigint[],int[]}', ARRAY['{}', '{NULL,NULL}', '{1}', '{{1,2}}', '{-1,2147483647}']),
	('{shapevec}', ARRAY['{0}'::real[]::shapevec::text, '{3e18,1}'::real[]::shapevec::text]),
	('{shapevec[]}', ARRAY['{}', '{NULL,NULL}', '{"[0]","[1,2]"}']),
	('{mesh[]}', ARRAY['{}', '{NULL}']),
	('{shape_pool}', ARRAY[''])
) AS odd (types, odd), unnest(types) AS type;

CREATE FUNCTION is_accepted(type regtype, value text) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
	EXECUTE format('SELECT %L::%s', value, type);
	RETURN true;
EXCEPTION WHEN data_exception OR program_limit_exceeded OR feature_not_supported THEN
	RETURN false;
END $$;

-- Damage each of our types near its start, and keep a few of the values that its input accepts.
INSERT INTO cases (type, value)
SELECT type, damaged FROM cases JOIN pg_type ON oid = type, LATERAL (
	SELECT damaged FROM generate_series(1, 127, 2) AS place, LATERAL (VALUES
		(left(value, place - 1)), (overlay(value PLACING '00' FROM place)),
		(overlay(value PLACING '7e' FROM place)), (overlay(value PLACING 'ff' FROM place))
	) AS forms (damaged)
	WHERE damaged <> value AND is_accepted(type, damaged)
	ORDER BY md5(damaged) LIMIT :damaged
) AS kept
WHERE is_sound AND typcategory <> 'A' AND typnamespace = '"3D shapes"'::regnamespace;

CREATE VIEW arguments AS
	SELECT oid AS function, proname, format('%s(%s)', proname, oidvectortypes(proargtypes)) AS signature, prokind,
		place, proargnames[place] AS name,
		CASE type WHEN 'anyarray'::regtype THEN 'int[]' ELSE type::regtype END AS type,
		place > pronargs - pronargdefaults AS is_optional
	FROM pg_proc, unnest(proargtypes::oid[]) WITH ORDINALITY AS a (type, place)
	WHERE pronamespace = '"3D shapes"'::regnamespace
		AND NOT proargtypes::oid[] && '{internal,cstring}'::regtype[]::oid[];

-- Arguments for which the sound value of their type will not do. The first row that matches a
-- function's name and argument types counts.
CREATE TABLE sound_arguments (id serial, functions text, name text, type regtype, value text);
CREATE VIEW scene AS
	SELECT depth_from_array(array_agg(distances ORDER BY y), fx => 100) AS scene
	FROM (SELECT y, array_agg(CASE WHEN x / 20 = 1 AND y / 20 = 1 THEN 0.9 ELSE 1 END ORDER BY x)
		FROM generate_series(0, 59) y, generate_series(0, 59) x GROUP BY y) AS rows (y, distances);
INSERT INTO sound_arguments (functions, name, type, value) VALUES
	('^train_classifier.*shapevec', 'options', 'jsonb', '{}'),
	('^train_encoder', 'label', 'text', 'a'),
	('^train_(encoder|classifier)', 'options', 'jsonb', '{"words": 2, "samples": 200}'),
	('photo', 'model', 'text', 'photos'),
	('photo', NULL, 'shape_encoder', classifier_encoder('photos')::text),
	('photo', NULL, 'shape_classifier', (SELECT classifier::text FROM shape_classifiers WHERE name = 'photos')),
	('^embed_views', NULL, 'text', 'v2'),
	('^embed_views', NULL, 'shape_encoder', (SELECT train_encoder(mesh)::text FROM parts)),
	('^(embed|training_vectors)\M', 'model', 'text', 'small'),
	('', 'model', 'text', 'default'),
	('^catalog_create\M', NULL, 'text', 'public.library'),
	('^catalog_', 'mode', 'text', 'part'),
	('', 'pooling', 'text', 'vote'),
	('^pool_scores_add', NULL, 'text', 'vote'),
	('_add\M.*(photo|text\))', NULL, 'shape_pool', ''),
	('', 'method', 'text', 'svm'),
	('', 'preset', 'text', 'default'),
	('', 'family', 'text', 'box'),
	('', 'direction', 'float8[]', '{1,1,1}'),
	('^shapevec\M', NULL, 'real[]', '{1,2}'),
	('^shapevec\M', NULL, 'float8[]', '{1,2}'),
	('', 'unit', 'text', 'mm'),
	('', 'up', 'text', 'y'),
	('^(mesh|cloud)_', 'format', 'text', 'ply'),
	('', 'format', 'text', 'png'),
	('^builtin_encoder\M', NULL, 'text', 'v1'),
	('^photo_', NULL, 'bytea', thumbnail(generate_mesh(1, 'mug'), 32)::text),
	('^depth_', NULL, 'bytea', (SELECT depth_write(scene, 'png')::text FROM scene)),
	('^depth_(objects|object_boxes|crop|mask)\M', NULL, 'depth_image', (SELECT scene::text FROM scene)),
	('^view_distance\M', NULL, 'shapevec', embed_views(generate_mesh(1, 'box'))::text),
	('', 'query_views', 'shapevec', embed_views(generate_mesh(1, 'box'))::text),
	('^rerank', 'views', 'shapevec[]', array_fill(embed_views(generate_mesh(2, 'box')), '{2}')::text),
	('^rerank', NULL, 'mesh[]', ARRAY[generate_mesh(1, 'box'), generate_mesh(1, 'mug')]::text),
	('^depth_crop\M', NULL, 'int[]', '{10,10,50,50}'),
	('^locate', NULL, 'depth_image', (SELECT frame::text FROM located)),
	('^locate', NULL, 'point_cloud', (SELECT depth_to_cloud(frame)::text FROM located)),
	('^cloud_to_depth\M', NULL, 'point_cloud', (SELECT depth_to_cloud(scene)::text FROM scene)),
	('^mesh_from_arrays\M', NULL, 'int[]', '{{1,2,3}}'),
	('^encoder_from_arrays\M', 'means', 'real[]', array_fill(0.5, '{2,128}')::text),
	('^shapevec_pool_', NULL, 'bytea', shapevec_pool_add(NULL, (SELECT vec FROM scans WHERE id = 1))::text),
	('^retrieval_', NULL, 'bytea', retrieval_add(retrieval_add('\x00000000', 0, 'a', 1, 'a', 1), 0, 'a', 2, 'a', 1)::text);

CREATE FUNCTION full_name(type regtype) RETURNS text LANGUAGE sql SET search_path = '' RETURN type::text;

CREATE FUNCTION sound_value(a arguments) RETURNS text LANGUAGE sql RETURN coalesce(
	(SELECT format('(SELECT value::%s FROM public.sound_arguments WHERE id = %s)', full_name(type), id) FROM sound_arguments s
	WHERE a.signature ~ functions AND type = a.type AND (s.name IS NULL OR s.name = a.name) ORDER BY id LIMIT 1),
	(SELECT format('(SELECT value::%s FROM public.cases WHERE id = %s)', full_name(type), id)
	FROM cases WHERE type = a.type AND is_sound AND type <> 'text'::regtype),
	'n::text');

-- The calls name their schemas, so that they run with an empty search path.
CREATE VIEW calls AS
SELECT varied.function, varied.proname, varied.signature, varied.place, varied.name, cases.id AS case_id, cases.is_sound,
	format('SELECT "3D shapes".%I(%s) AS result FROM generate_series(1, %s) AS n',
		varied.proname,
		string_agg(
			CASE WHEN a.is_optional THEN format('%I => ', a.name) ELSE '' END ||
			CASE WHEN a.place = varied.place AND NOT cases.is_sound
				THEN format('(SELECT value::%s FROM public.cases WHERE id = %s)', full_name(a.type), cases.id)
				ELSE sound_value(a) END,
			', ' ORDER BY a.place),
		CASE varied.prokind WHEN 'a' THEN 3 ELSE 1 END) AS query
FROM arguments AS varied
	JOIN cases USING (type)
	JOIN arguments AS a ON a.function = varied.function AND (a.place = varied.place OR NOT a.is_optional)
GROUP BY varied.function, varied.proname, varied.signature, varied.prokind, varied.place, varied.name, cases.id;

-- The default models are not for photos, so a call names its model, and is left out if it cannot.
CREATE VIEW sound_calls AS
SELECT DISTINCT ON (function) signature, query FROM calls
WHERE is_sound AND signature !~ '^(classify|embed).*photo\)'
ORDER BY function, name IS DISTINCT FROM 'model', place;
