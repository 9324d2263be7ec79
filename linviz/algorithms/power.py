"""Power iteration: multiply by the covariance again and again. It is gradient ascent with an endless rate.

    w ← Cw / ‖Cw‖, with C = XᵀX / m

>>> Power(components=1, start=[1, 0]).run([[0, 0], [4, 3], [8, 6]])[-1].components
array([[0.8, 0.6]])
"""

from linviz.data import Floats
from linviz.data.generators import NoisyLine
from linviz.engine import Ascent
from linviz.numerics.covariance import Covariance


class Power(Ascent):
    name, title = "power", "Power iteration"
    example = NoisyLine(noise=25, seed=1)

    def update(self, C: Covariance, w: Floats) -> Floats:
        return C.scaled_times(w)  # Cw / ‖C‖: only its direction matters

    def step_matrix(self, C: Covariance) -> Floats:
        return C.scaled
