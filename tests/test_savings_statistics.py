"""Intervals, convergence figures and correlated residuals against their closed forms."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import signal, stats

from zec.metering.diagnostics import convergence, hdi
from zec.metering.memory import Memory

GAPS = st.lists(st.sampled_from([1, 1, 1, 2, 3, 40]), min_size=2, max_size=60)
QUICK = settings(derandomize=True, max_examples=25, deadline=None)


def test_the_interval_is_the_shortest_and_not_the_central_one():
    shares = (np.arange(40_000) + 0.5) / 40_000
    assert hdi(stats.norm.ppf(shares)) == pytest.approx((-1.96, 1.96), abs=0.002)
    assert hdi(stats.expon.ppf(shares)) == pytest.approx((0, -np.log(0.05)), abs=0.002)
    low, high = hdi(stats.gamma.ppf(shares, 9))
    assert stats.gamma.pdf(low, 9) == pytest.approx(stats.gamma.pdf(high, 9), rel=0.05)


def test_effective_size_of_an_autoregressive_chain():
    chains = signal.lfilter([1], [1, -0.6], np.random.default_rng(0).normal(size=(4, 10_000)))
    r_hat, ess = convergence(chains)
    assert r_hat == pytest.approx(1, abs=0.002)
    assert ess == pytest.approx(40_000 * 0.4 / 1.6, rel=0.08)


@pytest.mark.parametrize(("shift", "scale"), [(1, 1), (0, 3)])
def test_one_stray_chain_is_seen(shift, scale):
    chains = np.random.default_rng(0).normal(size=(4, 1000))
    chains[0] = chains[0] * scale + shift
    assert convergence(chains)[0] > 1.05


@QUICK
@given(GAPS, st.floats(-0.8, 0.95))
def test_the_likelihood_of_rho_is_the_multivariate_normal_one(gaps, rho):
    steps = np.cumsum(gaps)
    residuals = np.random.default_rng(0).normal(size=(1, len(steps)))
    covariance = rho ** np.abs(steps[:, None] - steps) / (1 - rho**2)
    ours = Memory(steps, 1).log_likelihood(np.array([[[rho]]]), residuals, np.ones_like(residuals))
    exact = (
        stats.multivariate_normal(cov=covariance).logpdf(residuals[0]) + len(steps) * np.log(2 * np.pi) / 2
    )
    assert ours[0, 0] == pytest.approx(exact)


@QUICK
@given(GAPS, st.floats(-0.8, 0.95), st.floats(-0.5, 0.8))
def test_prediction_uses_the_process_that_was_fitted(gaps, rho, drift):
    memory, theta = Memory(np.cumsum(gaps), 2), np.array([[rho, drift]])
    surprises = np.random.default_rng(0).normal(size=(len(gaps), 1))
    residuals = memory.residuals(surprises, theta)
    assert memory.surprises(residuals.T, memory.factors(theta)) == pytest.approx(surprises.T)
