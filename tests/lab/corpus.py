from station.demo.people import CAST, STRANGERS
from tests.ui.driver import write_takes


def write_corpus(folder):
    """Ash and birch have a probe each, cedar's cannot be read, and one is a stranger's."""
    for name, person in zip(["ash", "birch", "cedar"], CAST[3:], strict=False):
        write_takes(person, folder / "enroll" / name, [0, 1])
        if name != "cedar":
            write_takes(person, folder / "probe" / name, [2])
    (folder / "probe/cedar").mkdir()
    (folder / "probe/cedar/2.png").write_bytes(b"not a picture")
    write_takes(STRANGERS[0], folder / "probe/alder", [2])
    return folder
