#!/usr/bin/env bash
# The evaluations of meshes, on tiny generated folders: one of labelled subfolders, one laid out as PSB.
. "$(dirname "$0")/lib.sh"

write_mesh() {
	mkdir -p "${1%/*}"
	sql "SELECT convert_from(mesh_write(generate_mesh($2, '$3'), 'off'), 'UTF8')" >"$1"
}

# Meshes 0 to 5 are chairs, 100 to 105 mugs, and so on; the even ones are for training.
base=$work/psb/classification/v1/base
mkdir -p "$base"
printf 'PSB 1\r\n4 9\r\n\r\nthing 0 0\r\n' | tee "$base/train.cla" >"$base/test.cla"
first=0
for family in chair mug torus; do
	for id in $(seq $first $((first + 5))); do
		write_mesh "$work/psb/db/$((id / 100))/m$id/m$id.off" "$id" $family
	done
	mkdir -p "$work/it's mine/<$family> & co"
	cp "$work/psb/db/$((first / 100))"/*/*.off "$work/it's mine/<$family> & co"
	printf '\r\n%s thing 3\r\n%d\r\n%d\r\n%d\r\n' $family $(seq $first 2 $((first + 5))) >>"$base/train.cla"
	printf '\r\n%s thing 3\r\n%d\r\n%d\r\n%d\r\n' $family $(seq $((first + 1)) 2 $((first + 5))) >>"$base/test.cla"
	first=$((first + 100))
done
printf '\r\nlost thing 1\r\n999\r\n' >>"$base/test.cla"
mkdir "$work/it's mine/<mug> & co/test"
echo 'not a mesh' >"$work/it's mine/<mug> & co/test/broken.off"
chmod -R a+rX "$work"

# evaluate SCRIPT [PSQL OPTION...]
evaluate() {
	psql -XAt -v ON_ERROR_STOP=1 -v dir="$work/it's mine" -v out="$work/out" -v min_class=6 -v train_views=4 \
		-v test_views=4 -v size=96 -v options='{"words": 4, "samples": 500, "codebook_iterations": 3}' \
		"${@:2}" -f "eval/$1.sql" 2>&1
}

result=$(evaluate psb_rich -v dir="$work/psb" -v train_views=20)
like "$result" '3 classes; 9 training meshes x 20 views, 9 test meshes x 4 views' "PSB's rich classes"
like "$result" '\|([7-9].|100)\...\|4\|(88.89|100.00)\|' 'most views are recognised'
IFS='|' read -r _ one_view _ pooled _ <<<"$(evaluate psb_rich -v dir="$work/psb" -v size=8 -v train_views=2 -v test_views=12 | tail -n 1)"
is "$(sql "SELECT $pooled >= $one_view + 5")" t "pooling helps where views have 8 pixels a side: $one_view, then $pooled"
like "$result" 'run 1 of 1' 'a run is announced'
again=$(evaluate psb_rich -v dir="$work/psb" -v train_views=20)
is "$(grep -c 'run 1 of 1' <<<"$again"), $(tail -n 1 <<<"$again")" "0, $(tail -n 1 <<<"$result")" 'and not made twice'
like "$(evaluate psb_rich -v dir="$work/psb" -v validate=on -v train_on=meshes -v options='{"views": 2, "words": 4}')" \
	'6 training meshes, 3 validation meshes.*percent right' 'validation splits the training meshes'
like "$(evaluate psb_rich -v second_dir="$work/psb")" 'skipping <mug> & co/test/broken.off.*6 classes' \
	'two folders merge, less a bad file'
like "$(evaluate psb_rich -v min_class=20)" 'ERROR: +found no class of at least 20' 'too few meshes'

is "$(evaluate thesis/combinations | grep -cE '^[a-z]+\|[a-z-]+(\|[0-9.]+){3}\|')" 16 'all 48 combinations'
is "$(evaluate thesis/dense | grep -cE '^[a-z-]+\|[a-z]+\|[0-9.]+\|')" 12 'the dense methods'
is "$(evaluate thesis/pca | grep -cE '^[0-9]+\|[0-9.]+\|')" 4 'the PCA dimensions'
result=$(evaluate thesis/dictionary -v size=160 -v options='{"samples": 6000, "codebook_iterations": 1}')
is "$(grep -cE '^[a-z]+\|[0-9]+\|[0-9.]+\|' <<<"$result")" 12 'the dictionary sizes'
for script in convergence confusion views fusion; do
	ok "thesis/$script" evaluate thesis/$script
done
is "$(sql "SELECT DISTINCT percent FROM eval.fusion WHERE step = 1")" \
	"$(evaluate thesis/dense | cut -sd'|' -f3 | sort -g | tail -1)" 'fusion starts from the best method'

result=$(evaluate psb_retrieval -v dir="$work/psb")
is "$(grep -cE '^(v1|v2|trained|labelled)(, re-ranked)?\|([6-9].|100)\.' <<<"$result")" 8 'retrieval finds like shapes'

like "$(evaluate modelnet -v options='{"views": 2, "words": 4}')" '9\|9\|[0-9.]+\|[0-9.]+$' \
	'whole meshes, less the bad file'
like "$(evaluate copies)" '18\|[0-9.]+\|100.00$' 'copies find their originals'
like "$(evaluate duplicates -v dir="$work/psb" -v every=101)" 're-exported\|3\|100.00\|3\|0' 'and are linked to them'
like "$(evaluate psb_sensor -v simulator="$BUILD/eval/kinect_frames" -v options='{"views": 4, "words": 4}')" \
	'clean views\|36\|.*simulated frames\|36\|' 'simulated frames'

for figure in k-means em confusion confusion-pooled confused-classes views-dense-sift-fisher fusion \
	precision-recall; do
	is "$(sql "SELECT xpath_exists('/*/*[6]', :'svg'::xml)" -v svg="$(head -c 130000 "$work/out/$figure.svg")")" t \
		"$figure.svg is well formed and has content"
done
finish
