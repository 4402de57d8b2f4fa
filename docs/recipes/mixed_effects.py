"""Fit a linear mixed-effects model to rounds, with a random intercept for each match.

deme export SNAPSHOT --table rounds --out rounds.csv
python mixed_effects.py rounds.csv "cooperation ~ C(model) * C(reasoning) + round"
"""

import argparse

import pandas as pd
import statsmodels.formula.api as smf


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rounds", help="the rounds table, as CSV")
    parser.add_argument("formula", help="write a swept key as Q('horizon.continuation')")
    args = parser.parse_args()

    rows = pd.read_csv(args.rounds)
    fit = smf.mixedlm(args.formula, rows, groups="clusterId", missing="drop").fit()
    print(fit.summary())


if __name__ == "__main__":
    main()
