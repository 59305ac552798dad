"""Weald simulates plants one by one, and measures competition and light in mapped stands.

>>> import weald
>>> with weald.open("grazing", plants=4100, seed=6) as m:
...     m.step(13)
...     plants = m.plants.to_pandas()

What the command would print as a note goes to the logger "weald".
"""

from ._fields import Extent, Fields
from ._library import WealdError
from ._model import Model, load, open
from ._stems import compete, light, light_and_ground
from ._tables import Table

__all__ = ["Extent", "Fields", "Model", "Table", "WealdError", "compete", "light", "light_and_ground", "load", "open"]
