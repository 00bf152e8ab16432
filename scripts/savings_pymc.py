"""Compare `zec savings` with the reference values and with PyMC's NUTS: the posterior, and the speed.

Usage: uv run --group pymc python scripts/savings_pymc.py FOLDER

FOLDER holds bills.csv and bills_outlier.csv (cdd, kwh), reporting.csv and savings.json, the same model
solved by quadrature. Both programs run as whole commands, and are timed by the CPU that they use.
"""

import json
import resource
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd

TOTALS = ("savings", "expected_savings")


def nuts(baseline, reporting, draws):
    """The paper's model, as a program of its own that prints what `zec savings --json` does."""
    import arviz
    import pymc

    bills, after = pd.read_csv(baseline), pd.read_csv(reporting).iloc[0]
    with pymc.Model():
        intercept, slope = pymc.Uniform("intercept", 0, 10_000), pymc.Uniform("cdd", 0, 20)
        sigma = pymc.HalfCauchy("sigma", 1)
        nu = pymc.Deterministic("nu", 2 + pymc.Exponential("excess", 1 / 12))
        line = intercept + slope * bills["cdd"].to_numpy()
        pymc.StudentT("kwh", nu=nu, mu=line, sigma=sigma, observed=bills["kwh"])
        trace = pymc.sample(int(draws), chains=4, cores=1, random_seed=0, progressbar=False, quiet=True)
    chains = {name: trace.posterior[name].to_numpy() for name in ("intercept", "cdd", "sigma", "nu")}
    expected = chains["intercept"] + chains["cdd"] * after["cdd"] - after["kwh"]
    noise = chains["sigma"] * np.random.default_rng(0).standard_t(chains["nu"], (10, *expected.shape))

    def summary(values):
        low, high = arviz.hdi(values.ravel(), 0.95)
        return {"mean": values.mean(), "low": low, "high": high}

    from zec.metering.diagnostics import convergence

    parameters = {
        name: summary(values) | {"r_hat": float(arviz.rhat(values)), "ess": float(arviz.ess(values))}
        for name, values in chains.items()
    }
    gap = max(
        np.abs(np.divide(convergence(values), [parameters[name]["r_hat"], parameters[name]["ess"]]) - 1).max()
        for name, values in chains.items()
    )
    totals = {"savings": summary(expected + noise), "expected_savings": summary(expected)}
    print(json.dumps(totals | {"parameters": parameters, "diagnostics_gap": gap}))


def timed(*command):
    """A Python command's JSON output, and its seconds of CPU."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.run([sys.executable, *map(str, command)], check=True, stdout=subprocess.PIPE).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return json.loads(output), after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def figures(result):
    rows = {name: result[name] for name in TOTALS} | {
        n: result["parameters"][n] for n in ("intercept", "cdd")
    }
    return pd.DataFrame(rows).T[["mean", "low", "high"]]


def compare(folder, name):
    files = folder / name, folder / "reporting.csv"
    reference = figures(json.loads((folder / "savings.json").read_text())["tables"][name])
    zec = ("-m", "zec", "savings", *files, "--energy", "kwh", "--x", "cdd", "--json")
    runs = {
        "zec, default priors": timed(*zec),
        "zec, paper's priors": timed(*zec, "--priors", "paper"),
        "NUTS, paper's priors": timed(__file__, "nuts", *files, 10_000),
    }
    print(f"\n{name}")
    rates = {}
    for label, (result, seconds) in runs.items():
        off, parameters = (figures(result) / reference - 1).abs(), pd.DataFrame(result["parameters"]).T
        rates[label] = parameters["ess"].min() / seconds
        print(
            f"  {label:<21} savings {figures(result).loc['savings'].round().tolist()}, "
            f"slope {parameters['mean']['cdd']:.2f}; off the reference: means {off['mean'].max():.2%}, "
            f"bounds {off[['low', 'high']].max(axis=None):.2%}; R-hat {parameters['r_hat'].max():.4f}, "
            f"least ESS {parameters['ess'].min():,.0f} in {seconds:.1f} s"
        )
    ours, theirs = runs["zec, paper's priors"][0], runs["NUTS, paper's priors"][0]
    ratio = rates["zec, paper's priors"] / rates["NUTS, paper's priors"]
    print(f"  zec against NUTS: within {(figures(ours) / figures(theirs) - 1).abs().max(axis=None):.2%}")
    print(f"  effective samples per second: {ratio:.1f} times NUTS's")
    print(f"  R-hat and ESS of NUTS's draws: within {theirs['diagnostics_gap']:.2%} of ArviZ's")


if __name__ == "__main__":
    if sys.argv[1:2] == ["nuts"]:
        nuts(*sys.argv[2:])
    elif len(sys.argv) == 2:
        data = Path(sys.argv[1])
        # A first short run fills PyMC's cache of compiled code, so that compiling is not held against it.
        for table in ("bills.csv", "bills_outlier.csv"):
            timed(__file__, "nuts", data / table, data / "reporting.csv", 100)
            compare(data, table)
    else:
        sys.exit(__doc__)
