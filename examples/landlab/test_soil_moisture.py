import inspect

import bmipy
from soil_moisture import run

from weald.bmi import WealdBmi


def test_the_water_balances_and_each_side_feels_the_other() -> None:
    wood, bare, dry = (list(run(plants, rainfall, 30)) for plants, rainfall in [(4000, 900), (0, 900), (4000, 200)])
    assert max(abs(year.imbalance()) for year in wood + bare + dry) < 1e-6
    assert sum(year.lost for year in wood[10:]) < 0.8 * sum(year.lost for year in bare[10:])
    assert dry[-1].biomass < 0.8 * wood[-1].biomass


def test_the_class_has_the_methods_of_the_specification() -> None:
    assert len(bmipy.Bmi.__abstractmethods__) == 41
    for name in bmipy.Bmi.__abstractmethods__:
        ours, theirs = (list(inspect.signature(getattr(of, name)).parameters) for of in (WealdBmi, bmipy.Bmi))
        assert ours == theirs, name
