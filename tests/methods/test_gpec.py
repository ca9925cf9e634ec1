import numpy as np
import worked

from genehunch.methods.comparators.gpec import Gpec


def test_is_the_stationary_walk_at_its_own_restart():
    matrix = worked.adjacency(30)
    expected = worked.walk(matrix, worked.start(30, [1, 4]), Gpec().restart)
    scores = worked.scores(Gpec(), [1, 4], worked.networks(matrix))
    np.testing.assert_allclose(scores, expected, rtol=1e-4)
