#!/usr/bin/env bash
# Puts under .cache/ what the server tests of analyses and exports need. A second call does nothing.
#   recipes-venv/     Python with pandas, scikit-learn, shap and statsmodels
#   transformers/     @huggingface/transformers, which is too large to be a development dependency
#   sentiment-model/  a small sentiment model; its tests are skipped if it cannot be downloaded
set -euo pipefail
cd "$(dirname "$0")/.."
venv=.cache/recipes-venv
mkdir -p .cache/transformers

install_transformers() {
  [ -f .cache/transformers/installed ] && return
  ONNXRUNTIME_NODE_INSTALL=skip npm install --prefix .cache/transformers --no-audit --no-fund --loglevel=error \
    @huggingface/transformers@4
  touch .cache/transformers/installed
}

install_python() {
  local wanted
  wanted=$(cat docs/recipes/requirements.txt test/analysis/requirements.txt)
  [ "$(cat $venv/installed 2>/dev/null)" = "$wanted" ] && return
  python3 -m venv $venv
  $venv/bin/pip install --quiet --disable-pip-version-check --no-compile -r test/analysis/requirements.txt
  echo "$wanted" >$venv/installed
}

install_transformers &
transformers=$!
install_python
if [ ! -f .cache/sentiment-model/onnx/model.onnx ]; then
  $venv/bin/python test/analysis/text/make_model.py .cache/sentiment-model ||
    echo "The sentiment model could not be made, so the tests that need it will be skipped." >&2
fi
wait $transformers
