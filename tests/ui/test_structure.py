import ast
from pathlib import Path

import station


def test_the_window_and_the_command_line_never_take_the_gallery_from_the_engine():
    """import-linter sees imports only. `launch.gallery` is a folder's path."""
    root = Path(station.__file__).parent
    reached = {
        f"{path.name}: {ast.unparse(node)}"
        for path in [*root.glob("ui/**/*.py"), *root.glob("cli/*.py")]
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Attribute) and node.attr in ("gallery", "_gallery")
        if not ast.unparse(node.value).endswith("launch")
    }
    assert not reached
