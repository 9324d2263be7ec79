import numpy as np

from linviz.views.classifier_marks import meeting_hulls


def test_a_hull_leaves_out_the_points_inside_it_and_copes_with_a_line():
    square, line = [[0, 0], [2, 0], [1, 0.5], [2, 2], [0, 2]], [[0, 1], [1, 1], [2, 1], [3, 1]]
    first, second, _ = meeting_hulls(np.array(square + line, float), np.array([0] * 5 + [1] * 4))
    assert {tuple(corner) for corner in first.xy} == {(0, 0), (2, 0), (2, 2), (0, 2)}
    assert {(0, 1), (3, 1)} <= {tuple(corner) for corner in second.xy}
