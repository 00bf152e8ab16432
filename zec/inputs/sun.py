"""Radiation and cloud that follow from the sun's position. Importing this loads pvlib, which is slow."""

from datetime import timedelta

import numpy as np
import pandas as pd
from pvlib import clearsky, irradiance, solarposition

from zec.inputs.epw import HOUR, Site

LOW_SUN = 0.17
"""Cosine of the zenith angle below which ratios of radiation say little: about 10° of elevation."""


def _zenith(site: Site, ends: pd.DatetimeIndex, share: float = 0.5) -> np.ndarray:
    """The zenith angle in degrees, `share` of an hour before each hour's end."""
    utc = (ends - share * HOUR - timedelta(hours=site.utc_offset)).tz_localize("UTC")
    return solarposition.ephemeris(utc, site.latitude, site.longitude)["zenith"].to_numpy()


def complete_radiation(site: Site, hours: pd.DataFrame) -> pd.DataFrame:
    """Global, direct and diffuse radiation, each from the other two, or by Erbs' split of the global."""
    ends = pd.DatetimeIndex(hours.index)
    zenith = _zenith(site, ends)
    height = np.cos(np.radians(zenith)).clip(0)
    night = np.minimum(_zenith(site, ends, 0), _zenith(site, ends, 1)) > 90
    known = hours[["ghi", "dni", "dhi"]]
    known = known.mask(known.isna() & night[:, None], 0)
    ghi = known["ghi"].fillna(known["dhi"] + known["dni"] * height)
    split = irradiance.erbs(ghi.to_numpy(), zenith, ends.day_of_year.to_numpy())
    dhi = known["dhi"].fillna((ghi - known["dni"] * height).clip(lower=0))
    dhi = dhi.fillna(pd.Series(split["dhi"], ends).where(ghi.notna()))
    # Near the horizon the quotient explodes: the clear sky's own beam bounds it.
    beam = ((ghi - dhi) / np.maximum(height, 0.05) * (height > 0)).clip(
        0, 1367 * 0.8 ** (height + 0.05) ** -0.6
    )
    return pd.DataFrame({"ghi": ghi.round(3), "dni": known["dni"].fillna(beam.round(1)), "dhi": dhi.round(3)})


def cloud_cover(site: Site, hours: pd.DataFrame) -> pd.Series:
    """Tenths of cloud by day, from Kasten and Czeplak's G = G_clear (1 - 0.75 N^3.4). NaN under a low sun."""
    zenith = pd.Series(_zenith(site, pd.DatetimeIndex(hours.index)), hours.index)
    height = np.cos(np.radians(zenith)).clip(lower=0)
    ghi = hours["ghi"].fillna(hours["dhi"] + hours["dni"] * height)
    clearness = (ghi / clearsky.haurwitz(zenith)["ghi"]).where(height > LOW_SUN)
    return (10 * ((1 - clearness) / 0.75).clip(0, 1) ** (1 / 3.4)).round(1)
