import queue
import threading

from station.core.parallel import in_parallel


def test_it_can_be_closed_on_one_of_its_own_workers():
    paused, closed = threading.Event(), queue.SimpleQueue()

    def work(item):
        if item:
            paused.wait()
            try:
                closed.put(results.close())
            except RuntimeError as error:
                closed.put(error)

    results = in_parallel(work, [0, 1])
    next(results)
    paused.set()
    assert closed.get(timeout=60) is None
