"""Draw a run's report."""

from pathlib import Path

from zec.errors import InputError
from zec.files import write_atomically
from zec.reporting.calibration import report_page
from zec.reporting.source import opened
from zec.store.run import Run


def report(run_dir: str | Path | Run, *, figures: str | Path | None = None, format: str = "png") -> Run:
    """Write `report.html` into the folder of a calibration or a validation, from its files alone.

    With `figures`, every figure is also saved into that folder, as `png` or `svg`.
    """
    run = opened(run_dir)
    page = report_page(run)
    try:
        if figures is not None:
            from zec.reporting.figures import save_all

            save_all(run, figures, format)
        write_atomically(run.report_file, page)
    except (PermissionError, NotADirectoryError, FileExistsError) as error:
        raise InputError(
            f"{Path(error.filename).parent}: cannot be written ({error.strerror}). Use another folder."
        ) from None
    return run
