from pathlib import Path

import numpy as np
import pytest

import weald
from weald.bmi import WealdBmi


@pytest.fixture
def scenario(tmp_path: Path) -> Path:
    (tmp_path / "wet.asc").write_text("ncols 3\nnrows 2\nxllcorner 100\nyllcorner 200\ncellsize 20\n.4 .5 .6\n.1 .2 .3\n")
    (tmp_path / "s.toml").write_text("steps = 7\nplants = 500\n[environment.moisture]\nraster = 'wet.asc'\n")
    return tmp_path / "s.toml"


@pytest.fixture
def bmi(scenario: Path) -> WealdBmi:
    model = WealdBmi()
    model.initialize(str(scenario))
    return model


def test_the_grid_has_y_first_and_its_nodes_at_the_centres(bmi: WealdBmi) -> None:
    grid = bmi.get_var_grid("moisture")
    assert bmi.get_input_var_names() == ("moisture",) and bmi.get_var_grid("leaf_area") == grid
    assert list(bmi.get_grid_shape(grid, np.empty(2, int))) == [2, 3]
    assert list(bmi.get_grid_origin(grid, np.empty(2))) == [210, 110]
    assert list(bmi.get_grid_x(grid, np.empty(3))) == [110, 130, 150]
    assert list(bmi.get_grid_y(grid, np.empty(2))) == [210, 230]
    np.testing.assert_allclose(bmi.get_value("moisture", np.empty(12)[::2]), [0.1, 0.2, 0.3, 0.4, 0.5, 0.6], rtol=1e-6)
    assert (bmi.get_start_time(), bmi.get_time_step(), bmi.get_end_time(), bmi.get_time_units()) == (0, 1, 7, "year")
    assert bmi.get_var_units("basal_area_m2_ha") == "m2 ha-1" and bmi.get_grid_type(0) == "scalar"


def test_every_variable_is_as_large_as_its_grid(bmi: WealdBmi) -> None:
    for name in bmi.get_output_var_names():
        values = np.empty(bmi.get_grid_size(bmi.get_var_grid(name)), bmi.get_var_type(name))
        assert values.nbytes == bmi.get_var_nbytes(name) and bmi.get_var_location(name) == "node"
        np.testing.assert_array_equal(bmi.get_value(name, values), bmi.get_value_ptr(name))


def test_a_pointer_follows_the_model_both_ways_and_outlasts_it(bmi: WealdBmi, scenario: Path) -> None:
    moisture, leaves = bmi.get_value_ptr("moisture"), bmi.get_value_ptr("leaf_area")
    moisture[:] = 0.5
    bmi.set_value_at_indices("moisture", np.array([5, 0]), np.array([0, 0.25]))
    bmi.update_until(2.5)
    bmi.update()
    assert bmi.get_current_time() == 3.5 and list(moisture) == [0.25, 0.5, 0.5, 0.5, 0.5, 0]
    assert list(bmi.get_value_at_indices("leaf_area", np.empty(2), np.array([4, 1]))) == [leaves[4], leaves[1]]
    for wrong in (lambda: bmi.update_until(1), lambda: bmi.get_value_at_indices("moisture", np.empty(1), np.array([2**32]))):
        with pytest.raises(weald.WealdError):
            wrong()
    bmi.finalize()
    with pytest.raises(weald.WealdError, match="closed"):
        bmi.update()

    with weald.open(scenario) as m:
        m.fields["moisture"] = moisture.reshape(2, 3)
        m.step(3)
        np.testing.assert_array_equal(m.fields["leaf_area"].ravel(), leaves)
