/* The recipes for photos. */
#include "encoder/recipe.h"

/* The slides give the size, the methods and the 36. The rest is from cross-validation. */
void
suggest_muralidharan2012(Settings *options)
{
	settings_suggest(options, "size=100 stretch=true edges=0.1 keypoints=hessian-laplace "
							  "descriptor=pca-sift+hu pca=36 encoding=mean");
	if (setting_is(options, "keypoints", "hessian-laplace"))
		settings_suggest(options, "point=centroid patch=1 wide_blur=1.2");
}

void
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
