# SPDX-License-Identifier: GPL-2.0
"""against_scipy.py LIBRARY CHECK: compare our statistics, built as a shared library, with SciPy."""
import ctypes
import sys

import numpy as np
from scipy import stats


class Sample(ctypes.Structure):
    _fields_ = [("values", ctypes.POINTER(ctypes.c_double)), ("count", ctypes.c_size_t)]


class Estimate(ctypes.Structure):
    _fields_ = [(name, ctypes.c_double) for name in ("median", "low", "high")]


ours = ctypes.CDLL(sys.argv[1])
ours.ws_mann_whitney.restype = ctypes.c_double
ours.ws_estimate.restype = Estimate
random = np.random.default_rng(1)


def sample(values):
    return Sample((ctypes.c_double * len(values))(*sorted(values)), len(values))


def agree(a, b, expected):
    for p in ours.ws_mann_whitney(sample(a), sample(b)), ours.ws_mann_whitney(sample(b), sample(a)):
        np.testing.assert_allclose(p, expected, rtol=1e-9, err_msg=f"{a} against {b}")


def exact():
    for m, n in (1, 1), (1, 9), (2, 3), (3, 3), (4, 4), (5, 12), (10, 10), (25, 25), (3, 200):
        for shift in 0, 0.5, 2, 100:
            a, b = random.normal(size=m), random.normal(shift, size=n)
            agree(a, b, stats.mannwhitneyu(a, b, method="exact").pvalue)


def ties():
    """SciPy's exact method ignores ties, so enumerate every division of the ranks instead."""
    for m, n in (2, 2), (2, 7), (3, 5), (4, 4), (6, 6), (5, 9):
        for levels in 1, 2, 3, 6:
            a, b = random.integers(levels, size=m), random.integers(levels + 1, size=n)
            ranks = stats.rankdata(np.concatenate((a, b)))
            test = stats.permutation_test((ranks[:m], ranks[m:]), lambda x, y, axis: x.sum(axis),
                                          n_resamples=np.inf, vectorized=True)
            agree(a, b, test.pvalue)


def large():
    for m, n in (26, 26), (20, 100), (1000, 1000):
        for levels in 2, 10, 10**9:
            a, b = random.integers(levels, size=m), random.integers(levels * 1.2, size=n)
            agree(a, b, stats.mannwhitneyu(a, b, method="asymptotic").pvalue)


def intervals():
    for n in *range(1, 70), 500, 2000:
        values = np.sort(random.lognormal(size=n))
        outside = int(stats.binom.ppf(0.025, n, 0.5)) - 1
        ends = (values[outside], values[-1 - outside]) if outside >= 0 else (np.nan, np.nan)
        got = ours.ws_estimate(sample(values))
        np.testing.assert_allclose((got.median, got.low, got.high), (np.median(values), *ends))


globals()[sys.argv[2]]()
