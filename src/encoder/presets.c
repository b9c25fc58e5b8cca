#include "encoder/presets.h"

static void
suggest_kayim2014(Settings *options)
{
	settings_suggest(options, "keypoints=dense descriptor=sift encoding=fisher frame=image "
							  "resolution=256 layout=icosahedron upright=true");
}

/* Chosen by cross-validation on training meshes. */
static void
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

/* The slides give the size, the methods and the 36. The rest is from cross-validation. */
static void
suggest_muralidharan2012(Settings *options)
{
	settings_suggest(options, "size=100 stretch=true edges=0.1 keypoints=hessian-laplace "
							  "descriptor=pca-sift+hu pca=36 encoding=mean");
	if (setting_is(options, "keypoints", "hessian-laplace"))
		settings_suggest(options, "point=centroid patch=1 wide_blur=1.2");
}

static void
suggest_for_photos(Settings *options)
{
	settings_suggest(options, "keypoints=dense encoding=fisher");
	settings_suggest(options, setting_is(options, "keypoints", "dense")
								  ? "descriptor=rootsift+colour"
								  : "descriptor=sift+colour");
	if (setting_is(options, "encoding", "fisher"))
		settings_suggest(options, "words=128");
	settings_suggest(options, "size=129 pca=32");
}

void
suggest_preset(Settings *options, bool photo)
{
	settings_suggest(options, "preset=default convert_units=true");
	if (setting_is(options, "preset", "kayim2014"))
		suggest_kayim2014(options);
	else if (setting_is(options, "preset", "muralidharan2012"))
		suggest_muralidharan2012(options);
	else if (photo)
		suggest_for_photos(options);
	else
		suggest_for_depth(options);
}
