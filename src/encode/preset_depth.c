/* The recipes for meshes and depth images. */
#include "encode/recipe.h"

void
suggest_kayim2014(Settings *options)
{
	settings_suggest(options, "keypoints=dense descriptor=sift encoding=fisher frame=image "
							  "resolution=256 layout=icosahedron upright=true");
}

void
suggest_for_depth(Settings *options)
{
	settings_suggest(options, "upright=false keypoints=dense encoding=fisher");
	settings_suggest(options, setting_is(options, "upright", "true")
								  ? "frame=silhouette mirror=true"
								  : "frame=principal");
	settings_suggest(options, setting_is(options, "keypoints", "dense")
								  ? "descriptor=normals+rootsift"
								  : "descriptor=sift");
	if (setting_is(options, "encoding", "fisher"))
		settings_suggest(options, "words=64");
	settings_suggest(options, "size=97 resolution=160 pca=61 position=0.5");
}
