"""Estimates with their 95% intervals."""

import math
from collections.abc import Callable, Sequence
from statistics import NormalDist
from typing import Any

import numpy as np

from armchat.agent.result import Record

RESAMPLES = 1000
DIGITS = 4
_Z = NormalDist().inv_cdf(0.975)


class Estimate(Record):
    value: float
    low: float
    high: float
    count: int


def share(outcomes: Sequence[bool]) -> Estimate | None:
    """Wilson's interval, which stays honest near 0 and 1."""
    if not (count := len(outcomes)):
        return None
    value, pull = sum(outcomes) / count, _Z**2 / count
    middle = (value + pull / 2) / (1 + pull)
    half = math.sqrt(pull * value * (1 - value) + pull**2 / 4) / (1 + pull)
    return _estimate(value, max(0, middle - half), min(1, middle + half), count)


def mean(values: Sequence[float]) -> Estimate | None:
    return _bootstrap(values, lambda samples: np.mean(samples, axis=-1))


def quantile(values: Sequence[float], level: float) -> Estimate | None:
    return _bootstrap(values, lambda samples: np.quantile(samples, level, axis=-1))


def _bootstrap(values: Sequence[float], statistic: Callable[[Any], Any]) -> Estimate | None:
    if not values:
        return None
    resampled = statistic(np.random.default_rng(0).choice(values, (RESAMPLES, len(values))))
    low, high = np.quantile(resampled, [0.025, 0.975])
    return _estimate(statistic(values), low, high, len(values))


def _estimate(value: float, low: float, high: float, count: int) -> Estimate:
    return Estimate(value=round(value, DIGITS), low=round(low, DIGITS), high=round(high, DIGITS), count=count)
