/* The recipes for photos. */
#include "encode/recipe.h"

void
suggest_muralidharan2012(Settings *options)
{
	settings_suggest(options, "size=100 keypoints=hessian-laplace descriptor=pca-sift+hu pca=36 "
							  "encoding=mean");
}

void
suggest_for_photos(Settings *options)
{
	settings_suggest(options, "size=97 descriptor=rootsift pca=61 position=0.5 words=32");
}
