"""The demo, copied out of the package."""

from importlib.resources import files
from pathlib import Path

from zec.errors import InputError
from zec.files import write_atomically


def example(folder: str | Path) -> Path:
    """Copy a synthetic office with its weather, measurements and config into `folder`. Returns the config."""
    folder = Path(folder)
    contents = {folder / file.name: file.read_bytes() for file in files("zec").joinpath("demo").iterdir()}
    if folder.is_file():
        raise InputError(f"{folder}: this is a file. Name a new folder.")
    for path, content in contents.items():
        if path.exists() and not (path.is_file() and path.read_bytes() == content):
            raise InputError(f"{path}: this file exists and is not the demo's. Name a new folder.")
    for path, content in contents.items():
        write_atomically(path, content)
    return folder / "config.yaml"
