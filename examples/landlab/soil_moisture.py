"""Couples a woodland both ways to Landlab's SoilMoisture, through the Basic Model Interface.

Leaves catch rain and draw water from the soil, and how moist the soil stays decides how well the plants grow.
It needs Landlab and Weald's Python package. The weather and the soil are illustrative.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from landlab import RasterModelGrid
from landlab.components import SoilMoisture

from weald.bmi import WealdBmi

ROWS, COLUMNS, CELL = 4, 6, 20.0
STORMS = 52  # in a year
POROSITY, ROOT_DEPTH, CATCH = 0.43, 1.3, 2.0  # m of soil, and mm of a storm that a closed canopy holds
TREE = 2


class Year(NamedTuple):
    """Biomass is in tonnes a hectare, and water in mm over the whole grid."""

    biomass: float
    rain: float
    intercepted: float
    evaporated: float
    lost: float
    stored: float

    def imbalance(self) -> float:
        return self.rain - self.intercepted - self.evaporated - self.lost - self.stored


def start_woodland(plants: int) -> WealdBmi:
    """The raster of moisture gives the woodland its world, and the cells on which it reports its leaves."""
    with tempfile.TemporaryDirectory() as folder:
        header = f"ncols {COLUMNS}\nnrows {ROWS}\nxllcorner 0\nyllcorner 0\ncellsize {CELL}"
        np.savetxt(Path(folder, "moisture.asc"), np.full((ROWS, COLUMNS), 0.5), header=header, comments="")
        scenario = Path(folder, "woodland.toml")
        scenario.write_text(f"plants = {plants}\n[environment.moisture]\nraster = 'moisture.asc'\n")
        woodland = WealdBmi()
        woodland.initialize(str(scenario))
    return woodland


def start_soil(woodland: WealdBmi) -> SoilMoisture:
    """Landlab's cells lie around its inner nodes, so its grid has one more node on each side."""
    number = woodland.get_var_grid("moisture")
    rows, columns = woodland.get_grid_shape(number, np.empty(2, int))
    dy, dx = woodland.get_grid_spacing(number, np.empty(2))
    y, x = woodland.get_grid_origin(number, np.empty(2))
    grid = RasterModelGrid((rows + 2, columns + 2), xy_spacing=(dx, dy), xy_of_lower_left=(x - dx, y - dy))
    for name in SoilMoisture.input_var_names:
        grid.add_zeros(name, at="cell", dtype=SoilMoisture.var_type(name))
    grid.at_cell["vegetation__plant_functional_type"][:] = TREE
    grid.at_cell["soil_moisture__initial_saturation_fraction"][:] = 0.5
    return SoilMoisture(grid, f_bare=0.3, pc_tree=POROSITY, zr_tree=ROOT_DEPTH, intercept_cap_tree=CATCH, Tb=24 * 365 / STORMS)


def run(plants: int, rainfall: float, years: int) -> Iterator[Year]:
    """The rainfall is a mean, in mm a year."""
    woodland, weather = start_woodland(plants), np.random.default_rng(1)
    soil = start_soil(woodland)
    cells = soil.grid.at_cell
    saturation, leaves = cells["soil_moisture__initial_saturation_fraction"], cells["vegetation__live_leaf_area_index"]
    for _ in range(years):
        woodland.get_value("leaf_area", leaves)
        cover = cells["vegetation__cover_fraction"]
        cover[:] = 1 - np.exp(-0.5 * leaves)

        before, moisture = saturation.mean(), np.zeros(saturation.size)
        rain = intercepted = evaporated = lost = 0.0
        for week, storm in enumerate(weather.exponential(rainfall / STORMS, STORMS)):
            cells["rainfall__daily_depth"][:] = storm
            cells["surface__potential_evapotranspiration_rate"][:] = 2.5 - 2 * np.cos(2 * np.pi * week / STORMS)
            soil.update()
            rain += storm
            intercepted += np.minimum(cover * CATCH, storm).mean()
            evaporated += cells["surface__evapotranspiration"].mean()
            lost += (cells["surface__runoff"] + cells["soil_moisture__root_zone_leakage"]).mean()
            moisture += saturation / STORMS

        woodland.set_value("moisture", moisture)
        woodland.update()
        biomass = woodland.get_value("biomass_t_ha", np.empty(1))[0]
        yield Year(biomass, rain, intercepted, evaporated, lost, (saturation.mean() - before) * POROSITY * ROOT_DEPTH * 1000)
    woodland.finalize()


if __name__ == "__main__":
    for number, year in enumerate(run(plants=4000, rainfall=900, years=40), 1):
        if number % 10 == 0:
            print(
                f"year {number}: {year.biomass:3.0f} t/ha; rain {year.rain:4.0f} mm = intercepted {year.intercepted:3.0f}"
                f" + evaporated {year.evaporated:3.0f} + lost {year.lost:3.0f} + stored {year.stored:3.0f},"
                f" to within {abs(year.imbalance()):.9f}"
            )
