from pathlib import Path
from typing import Annotated

import typer


def command(folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder.")]) -> None:
    """Copy the demo, a small synthetic office, into a folder.

    Example: zec example demo && zec calibrate demo/config.yaml
    """
    from zec.commands.example import example

    print(f'The demo is ready. Run it with: zec calibrate "{example(folder)}"')
