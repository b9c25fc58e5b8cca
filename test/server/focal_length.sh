#!/usr/bin/env bash
# A focal length that is off by a factor of two gets a notice, and the right one gets none.
. "$(dirname "$0")/lib.sh"

sql "CREATE TABLE things AS
	SELECT label, mesh_with_unit(generate_mesh(1, label), '0.08 meter') AS mesh
	FROM unnest('{mug,quadruped,car}'::text[]) label;
	INSERT INTO shape_classifiers (name, classifier)
	SELECT 'default', train_classifier(mesh, label, '{\"views\": 8, \"words\": 4}') FROM things;
	CREATE TABLE seen AS
	SELECT crop FROM (SELECT array_agg(mesh ORDER BY label) FROM things) catalog (meshes),
		generate_series(1, 3) seed, simulate_objects(meshes, seed, '{\"clutter\": 0}')"

predict_with() {
	psql -XAtq -c 'SET client_min_messages = notice' -c "SELECT count(predict(depth_from_array(depth_to_array(crop), fx => $1, cx => cx, cy => cy)))
		FROM seen, depth_camera(crop) WHERE depth_pixels(crop) > 0" 2>&1
}

like "$(predict_with 600)" '^[0-9]+$' 'the right focal length'
like "$(predict_with 1200)" 'NOTICE: .*no shape with fx = 1200, but fits one with 600' 'twice that'
like "$(predict_with 300)" 'NOTICE: .*no shape with fx = 300, but fits one with 600' 'half of it'
finish
