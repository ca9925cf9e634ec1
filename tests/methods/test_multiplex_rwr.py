import numpy as np
import pytest
import worked

from genehunch.errors import InputError
from genehunch.methods.peers.multiplex_rwr import MultiplexRwr
from genehunch.methods.peers.rwr import Rwr

MATRICES = [worked.adjacency(20, seed=seed) for seed in range(3)]
EVIDENCE = worked.networks(*MATRICES)


@pytest.mark.parametrize("merge", ["geometric", "arithmetic"])
def test_solves_the_walk_on_the_supra_adjacency_matrix(merge):
    supra = np.kron(1 - np.eye(3), np.eye(20)) * 0.3 / 2
    supra += sum(np.kron(np.diag(np.eye(3)[k]), 0.7 * m) for k, m in enumerate(MATRICES))
    copies = worked.walk(supra, np.tile(worked.start(20, [2, 3]), 3) / 3, 0.7).reshape(3, 20)
    expected = copies.mean(axis=0) if merge == "arithmetic" else np.cbrt(copies.prod(axis=0))
    scores = worked.scores(MultiplexRwr(jump=0.3, merge=merge), [2, 3], EVIDENCE)
    np.testing.assert_allclose(scores, expected, rtol=1e-4)


def test_reaches_a_gene_that_takes_an_edge_of_each_network():
    evidence = worked.networks(worked.from_edges(4, [(0, 1)]), worked.from_edges(4, [(1, 2)]))
    scores = worked.scores(MultiplexRwr(), [0], evidence)
    assert scores[2] > scores[3] == 0


def test_one_network_gives_the_plain_walk():
    scores = worked.scores(MultiplexRwr(networks=("network-1",)), [2], EVIDENCE)
    plain = worked.scores(Rwr(network="network-1"), [2], EVIDENCE)
    np.testing.assert_allclose(scores, plain, rtol=1e-4)


def test_names_the_networks_when_one_is_unknown():
    with pytest.raises(InputError, match="network-0"):
        worked.fit(MultiplexRwr(networks=("string",)), EVIDENCE)
