PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready
PEERS_READY := .venv/peers-ready

.PHONY: test test-peers bench study soak faults mutate index zip

test: $(READY)  ## lint, types, and every test that needs only Python
	$(BIN)/ruff check .
	$(BIN)/ruff format --check --quiet .
	$(BIN)/mypy
	$(BIN)/pytest -q -n auto --dist worksteal --ignore tests/peers

test-peers: $(PEERS_READY)  ## tests against other packages, R, Node, other Pythons, a C compiler and a browser
	$(BIN)/pytest -q -n auto --dist worksteal tests/peers

bench: $(PEERS_READY)  ## speed as ratios against peers; ONLY=fit picks sections
	$(BIN)/python -m tests.benchmarks $(ONLY)

study: $(PEERS_READY)  ## accuracy: against peers, on many levels, and of error bars and intervals
	$(BIN)/python -m tests.benchmarks study study_levels study_spread

soak: $(READY)  ## 40,000 generated cases against core/ and the brute force; not for CI
	$(BIN)/python -m tests.soak

faults: $(READY)  ## breaks 200 parallel fits on purpose; not for CI
	$(BIN)/python -m tests.worker_faults

mutate: $(READY)  ## mutation testing of core/ and engine/; not for CI
	$(BIN)/pip install --quiet mutmut==3.10.0
	$(BIN)/python -m tests.mutate

index: $(READY)  ## rewrite the index in spec/README.md
	$(BIN)/python -m tests.spec_index

zip:  ## dist/reference_bagging.zip: put it on sys.path, or run it as the command
	rm -rf .build && mkdir -p .build dist
	cp -R reference_bagging .build/
	cp -R spec/vectors .build/reference_bagging/oracle/frozen
	find .build -name __pycache__ -prune -exec rm -r {} +
	sed 's/from \./from reference_bagging./' reference_bagging/__main__.py > .build/__main__.py
	$(PYTHON) -m zipapp .build --compress --output dist/reference_bagging.zip

$(READY): tests/requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r tests/requirements.txt
	touch $@

$(PEERS_READY): $(READY) tests/peers/requirements.txt
	$(BIN)/pip install --quiet -r tests/peers/requirements.txt
	touch $@
