from array import array
from functools import partial
from math import exp
from random import Random

import pytest

from perceptext.engine.calibration import BENT, fit_curve, top_chances


@pytest.mark.parametrize(("sharpness", "bend"), [(2, 0), (8, 2)])
def test_the_fitted_curve_is_a_little_below_the_chances_that_made_the_data(sharpness, bend):
    def chance(gap, sharpness, bend):
        return 1 / (1 + exp(-sharpness * gap / (1 + bend * gap)))

    random = Random(0)
    gaps = [2 * random.random() for _ in range(5000)]
    rights = bytes(random.random() <= chance(gap, sharpness, bend) for gap in gaps)
    scores = array("d", [score for gap in gaps for score in (gap, 0)])
    curve = fit_curve(partial(top_chances, scores, 2), rights, 4, 0.8, BENT)

    for gap in 0.2, 1, 2:
        fitted = chance(gap, curve.sharpness, curve.bend)
        assert -0.01 < chance(gap, sharpness, bend) - fitted < 0.07
