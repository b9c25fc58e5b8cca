"""Times scikit-learn's diagonal Gaussian mixture, for bench/codebooks.c.

Usage: sklearn_gmm.py FILE DIM WORDS LEAST_VARIANCE LIKELIHOOD MOST_ITERATIONS

FILE holds rows of DIM floats. Prints the milliseconds of a fit with just enough
iterations to reach the mean log-likelihood.
"""

import sys
import time
import warnings

import numpy
from sklearn.mixture import GaussianMixture


def main(path: str, dim: str, words: str, least: str, goal: str, most: str) -> None:
    rows = numpy.fromfile(path, numpy.float32).reshape(-1, int(dim))

    def mixture(iterations: int) -> GaussianMixture:
        # It adds to each variance, where the others bound it: half costs it no likelihood.
        return GaussianMixture(
            int(words),
            covariance_type="diag",
            reg_covar=float(least) / 2,
            init_params="k-means++",
            max_iter=iterations,
            tol=0,
            warm_start=True,
            random_state=1,
        )

    warnings.simplefilter("ignore")  # that it has not converged
    trial = mixture(1)
    needed = 0
    # The bound is that of the step before.
    while trial.fit(rows).lower_bound_ < float(goal) and needed < int(most):
        needed += 1
    start = time.process_time()
    mixture(max(needed, 1)).fit(rows)
    print((time.process_time() - start) * 1000)


main(*sys.argv[1:])
