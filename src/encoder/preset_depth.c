/* The recipes for meshes and depth images. */
#include "encoder/recipe.h"

void
suggest_kayim2014(Settings *options)
{
	settings_suggest(options, "keypoints=dense descriptor=sift encoding=fisher frame=image "
							  "resolution=256 layout=icosahedron upright=true");
}

/* Chosen by cross-validation on training meshes. */
void
suggest_for_depth(Settings *options)
{
	settings_suggest(options, "upright=false keypoints=dense encoding=fisher");

	bool upright = setting_is(options, "upright", "true");

	settings_suggest(options, upright ? "frame=silhouette noise=0.5" : "frame=principal noise=1");
	if (!setting_is(options, "keypoints", "dense"))
		settings_suggest(options, "descriptor=sift");
	settings_suggest(options, upright ? "descriptor=normals+rootsift+upright-normals"
									  : "descriptor=normals+rootsift");
	if (setting_is(options, "encoding", "fisher"))
		settings_suggest(options, upright ? "words=96" : "words=64");
	settings_suggest(options, "views=32 size=97 resolution=160 cell=8 scales=4 fold=true pca=61 "
							  "position=0.5 pairs=0.5 variants=1");
}
