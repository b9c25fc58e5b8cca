#!/usr/bin/env bash
# Long calls on clouds, and those that align and compare, stop within a second of a cancel.
. "$(dirname "$0")/lib.sh"

# Triangles that cross each other everywhere are the worst case for a search of the nearest.
sql "CREATE TABLE large AS
	SELECT tangle, mesh_sample(generate_mesh(1, 'chair'), 1000000) AS cloud
	FROM mesh_from_arrays(
		(SELECT array_agg(ARRAY[sin(i), sin(2.3 * i), sin(5.7 * i)]) FROM generate_series(1, 2000) i),
		(SELECT array_agg(ARRAY[1 + i % 2000, 1 + i / 50, 1 + (i * 7 + i / 2000) % 2000])
			FROM generate_series(0, 99999) i)) AS tangle;
	CREATE TABLE files AS SELECT cloud_write(cloud_sample(cloud, 200000), 'xyz') AS file FROM large"
open_session
ask 'SET max_parallel_workers_per_gather = 0'

for statement in \
	"SELECT mesh_align(generate_mesh(1), tangle, '{\"scale\": true, \"effort\": 1000}') FROM large" \
	"SELECT mesh_align(cloud, tangle, '{\"scale\": true, \"effort\": 1000}') FROM large" \
	"SELECT relation FROM large, mesh_diff(tangle, mesh_transform(tangle, '{{1,0,0},{0,1.1,0},{0,0,1}}'))" \
	'SELECT cardinality(cloud_distances(cloud, tangle)) FROM large' \
	'SELECT cloud_count(cloud_with_normals(cloud, 256)) FROM large' \
	'SELECT count(embed(cloud_sample(cloud, 900000, n))) FROM large, generate_series(1, 1000) AS n' \
	"SELECT count(cloud_write(cloud, 'xyz')) FROM large, generate_series(1, 1000)" \
	'SELECT count(cloud_read(file)) FROM files, generate_series(1, 1000)'; do
	like "$(cancel_after 300 "$statement")" 'due to user request.*stopped in [0-9]{1,3} ms' "cancelled: $statement"
done
finish
