# The long checks of docs/contributing/reliability.md.
# Each takes its script's options in ARGS, as in
# `make differential ARGS='--seed 7 --count 500'`.

CHECK_ENV := CHUDF_BUILD=$(abspath $(BUILD)) CHUDF_DEPS=$(abspath $(DEPS)) PYTHONPATH=scripts:tests/e2e

.PHONY: differential limits soak test-engines

differential limits soak: setup
	$(MAKE) -j2 all
	$(CHECK_ENV) $(TOOLS)/python tests/$@/$@.py $(ARGS)

test-engines: setup
	$(MAKE) -j2 all
	$(CHECK_ENV) $(TOOLS)/python scripts/each_engine.py $(ARGS)

.PHONY: generated

generated: setup
	$(MAKE) -j2 all
	$(CHECK_ENV) $(TOOLS)/python tests/compiler/generated/generated.py $(ARGS)

.PHONY: patterns

patterns: setup
	$(MAKE) -j2 all
	$(CHECK_ENV) $(TOOLS)/python tests/compiler/generated/pattern_differential.py $(ARGS)

.PHONY: test-check

# Also runs `chudf check` on each descriptor that a test registers, which takes a second each.
test-check: setup
	CHUDF_TEST_CHECK=1 $(MAKE) -j2 run-tests

.PHONY: replay

replay: setup
	DEPS=$(DEPS) scripts/setup.sh replay
	$(MAKE) -j2 all
	$(CHECK_ENV):tests/compiler/generated $(TOOLS)/python tests/compiler/replay/replay.py $(ARGS)
