#!/usr/bin/env bash
# Training with each numeric option at each end of its range gives a model that loads and answers,
# or an error that is meant for users, or work that a cancel stops within a second.
. "$(dirname "$0")/../server/lib.sh"

start_server own
export PGHOST=$work/own
sql 'CREATE EXTENSION pgshape'
load fixture.sql
sql "CREATE TABLE inputs AS
	SELECT label, mesh, depth, photo_read(thumbnail(mesh, 64)) AS photo, embed(depth, 'small') AS vec
	FROM parts, render_views(mesh, 1, 96);

	CREATE FUNCTION ends(option text) RETURNS SETOF text LANGUAGE plpgsql AS \$\$ BEGIN
		PERFORM classifier_options(extra => jsonb_build_object(option, 1e300));
	EXCEPTION WHEN invalid_parameter_value THEN
		RETURN QUERY SELECT unnest(regexp_match(SQLERRM, 'from (\\S+) to (\\S+),'));
	END \$\$"

declare -A tried
while read -r input recipe; do
	options=$(sql "SELECT DISTINCT key, ends(key)
		FROM (SELECT model_info(train_classifier($input, label, '$recipe')) AS info FROM inputs) AS model,
			jsonb_each(coalesce(info #> '{encoder,recipe}', '{}') || (info -> 'options'))
		WHERE jsonb_typeof(value) = 'number' ORDER BY 1, 2")
	open_session -v VERBOSITY=sqlstate
	cap_memory 3000
	faults=
	while IFS='|' read -r option value; do
		# These mean the same in every recipe.
		if [[ $option =~ ^(seed|views|resolution|noise|codebook_.*)$ ]]; then
			[ -z "${tried[$input $option $value]:-}" ] || continue
			tried[$input $option $value]=yes
		fi
		outcome=$(cancel_after $((500 + RANDOM % 1000)) "SELECT predict((SELECT $input FROM inputs LIMIT 1),
			train_classifier($input, label, '$recipe'::jsonb || '{\"$option\": $value}')::text::shape_classifier)
			FROM inputs" | xargs) || outcome+=' lost the session'
		[[ $outcome =~ ^([a-z]*|ERROR:\ (22...|53200|54000|57014))(\ stopped\ in\ [0-9]{1,3}\ ms)?$ ]] ||
			faults+="$option = $value: $outcome"$'\n'
		[ -d "/proc/$backend" ] || break
	done <<<"$options"
	close_session
	is "$faults" '' "$input $recipe"
done <<'END'
mesh {"words": 4, "views": 2}
depth {"words": 4}
depth {"words": 4, "preset": "kayim2014"}
depth {"words": 4, "preset": "kayim2014", "keypoints": "sift", "descriptor": "pca-sift", "encoding": "vlad"}
depth {"words": 4, "preset": "kayim2014", "keypoints": "surf", "descriptor": "freak", "encoding": "bow"}
depth {"words": 4, "preset": "kayim2014", "keypoints": "brisk", "descriptor": "brisk"}
photo {"words": 4}
photo {"preset": "muralidharan2012"}
vec {"method": "svm", "multiclass": "ovo"}
vec {"method": "kernel-svm"}
vec {"method": "knn"}
vec {"method": "svm-knn"}
vec {"method": "mlp"}
END
finish
