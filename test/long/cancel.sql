-- Puts large values in place of the sweep's sound ones. Of the rows that match, the last counts.
SET search_path = public, "3D shapes";
ALTER TABLE sound_arguments ALTER value SET STORAGE external;

-- A wavy sheet of a million triangles, a million points on a chair, and images of four million pixels.
CREATE TABLE large AS
SELECT mesh_with_unit(mesh_from_arrays(
		(SELECT array_agg(ARRAY[i % 708, i / 708, 80 * sin(i % 708 / 70.0) * cos(i / 708 / 50.0)] ORDER BY i)
			FROM generate_series(0, 708 * 708 - 1) i),
		(SELECT array_agg(ARRAY[i + 1, i + 2, i + 710, i + 709]) FROM generate_series(0, 708 * 707 - 1) i
			WHERE i % 708 < 707)), '0.2 mm') AS mesh,
	mesh_sample(mesh_with_unit(generate_mesh(1, 'chair'), '0.1 m'), 1000000) AS cloud,
	simulate_frame(ARRAY[mesh], 1, '{"objects": 12, "width": 2048, "height": 2048, "fx": 2000}') AS frame,
	(SELECT depth_from_array(depth_to_array(depth), fx => 4000) FROM render_views(generate_mesh(1, 'mug'), 1, 2048)) AS view,
	photo_read(thumbnail(generate_mesh(1, 'mug'), 2048)) AS photo
FROM located;

INSERT INTO sound_arguments (id, functions, type, value)
SELECT -row_number() OVER (), functions, type::regtype, value FROM large, LATERAL (VALUES
	('', 'mesh', mesh::text),
	('', 'mesh[]', ARRAY[mesh]::text),
	('^rerank', 'mesh[]', ARRAY[mesh, mesh]::text),
	('', 'point_cloud', cloud::text),
	('^(locate|cloud_to_depth)', 'point_cloud', depth_to_cloud(frame)::text),
	('', 'depth_image', view::text),
	('^(locate|depth_(object|crop|mask|clip|to_cloud))', 'depth_image', frame::text),
	('', 'photo', photo::text),
	('^mesh_', 'bytea', mesh_write(mesh, 'obj')::text),
	('^mesh_read.*text', 'bytea', mesh_write(mesh, 'ply')::text),
	('^cloud_', 'bytea', cloud_write(cloud, 'xyz')::text),
	('^depth_', 'bytea', depth_write(frame, 'png')::text),
	('^photo_', 'bytea', photo_write(photo)::text),
	('^(cloud|mesh)_from_arrays', 'float8[]', mesh_vertices(mesh)::text),
	('^mesh_from_arrays', 'int[]', mesh_faces(mesh)::text)
) AS listed (functions, type, value);

INSERT INTO library (path, label, mesh)
SELECT 'part ' || i, nullif(i % 5, 0), generate_mesh(i / 2) FROM generate_series(1, 300) i;
