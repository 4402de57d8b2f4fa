"""Score eight regressors on a measure, then explain the best of them with SHAP.

deme export SNAPSHOT --table matches --out matches.csv
python regressors.py matches.csv model partners temperature window
"""

import argparse

import numpy as np
import pandas as pd
import shap
from sklearn import ensemble, linear_model, svm
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

REGRESSORS = {
    "ridge": linear_model.Ridge(),
    "lasso": linear_model.Lasso(alpha=0.01),
    "elastic net": linear_model.ElasticNet(alpha=0.01),
    "random forest": ensemble.RandomForestRegressor(random_state=0),
    "extra trees": ensemble.ExtraTreesRegressor(random_state=0),
    "gradient boosting": ensemble.GradientBoostingRegressor(random_state=0),
    "AdaBoost": ensemble.AdaBoostRegressor(random_state=0),
    "SVR": svm.SVR(),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("matches", help="the matches table, as CSV")
    parser.add_argument("factors", nargs="+")
    parser.add_argument("--measure", default="cooperation")
    args = parser.parse_args()

    rows = pd.read_csv(args.matches).dropna(subset=[args.measure])
    # One column of codes for each factor, so that SHAP takes its levels together.
    codes = np.column_stack([pd.factorize(rows[name])[0] for name in args.factors])
    target = (rows[args.measure] - rows[args.measure].mean()) / rows[args.measure].std()

    # The seats of a match, and matches that share replies, are not independent, so they stay in one fold.
    folds = list(GroupKFold(5, shuffle=True, random_state=0).split(codes, groups=rows["clusterId"]))
    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    models = {name: make_pipeline(encoder, regressor) for name, regressor in REGRESSORS.items()}
    scores = pd.Series({name: cross_val_score(model, codes, target, cv=folds).mean() for name, model in models.items()})
    print("Cross-validated R squared")
    print(scores.sort_values(ascending=False).round(3).to_string())

    best = models[str(scores.idxmax())].fit(codes, target)
    sample = shap.sample(codes, 100, random_state=0)
    values = shap.KernelExplainer(lambda some: best.predict(some), sample).shap_values(sample, silent=True)
    importance = pd.Series(np.abs(values).mean(axis=0), index=args.factors)
    print(f"\nShare of mean |SHAP| under {scores.idxmax()}")
    print((importance / importance.sum()).sort_values(ascending=False).round(3).to_string())


if __name__ == "__main__":
    main()
