from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tf_nli.backend import tf
from tf_nli.encoders.lanes import Lanes


def test_each_thread_gets_the_answer_to_its_own_batch():
    lanes = Lanes(lambda ids: tf.reduce_sum(ids, axis=1))
    batches = [np.full((1 + n % 3, 1 + n % 5), n, np.int32) for n in range(60)]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lanes, batches))
    assert [sums.numpy().tolist() for sums in found] == [b.sum(1).tolist() for b in batches]


def test_a_failed_batch_does_not_spoil_the_next():
    lanes = Lanes(lambda ids: tf.gather(tf.constant([5, 6]), ids))
    with pytest.raises(tf.errors.InvalidArgumentError):
        lanes(np.array([[9]], np.int32))
    assert lanes(np.array([[1, 0]], np.int32)).numpy().tolist() == [[6, 5]]
