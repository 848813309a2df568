PYTHON ?= python3
NEWEST_PYTHON ?= python3.14
CHROMIUM ?= chromium
VENV ?= .venv
BIN = $(VENV)/bin
# The install compiles nothing ahead, so Python must keep what it compiles on first use.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo picture test lint wheel-check colab-check

demo: $(VENV)/installed
	$(BIN)/tf-nli report tf_nli/examples/reviews.csv -o report.html

picture: demo
	$(CHROMIUM) --headless --hide-scrollbars --window-size=1060,880 --force-device-scale-factor=1.5 \
		--screenshot=docs/report.png report.html

test: $(VENV)/installed
	$(BIN)/pytest -n 2 --dist loadfile

lint: $(VENV)/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# What a new user gets: the wheel, away from this folder, with the newest dependencies it allows.
wheel-check:
	.ci/wheel-check $(NEWEST_PYTHON)

# Every notebook, from its install cell, among Colab's own package versions.
colab-check: $(VENV)/installed
	$(BIN)/python -m tests.colab build/colab

$(VENV)/installed: setup.cfg requirements.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --no-compile -r requirements.txt -e ".[app,beam,dev]"
	touch $@
