import numpy as np
import pytest
import worked
from scipy.linalg import expm

from genehunch.methods.peers.heat import Heat


@pytest.mark.parametrize("time", [1e-4, 0.1, 3, 100])
def test_equals_the_matrix_exponential_on_a_network_with_a_hub(time):
    matrix = worked.adjacency(120, 0.02).astype(np.float32).astype(float)
    matrix[0, 1:100] = matrix[1:100, 0] = 1
    expected = expm(-time * (np.diag(matrix.sum(axis=1)) - matrix)) @ worked.start(120, [3, 110])
    scores = worked.scores(Heat(time), [3, 110], worked.networks(matrix))
    np.testing.assert_allclose(scores, expected, atol=1e-10)
