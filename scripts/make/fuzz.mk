# `make fuzz` gives each target in tests/fuzz FUZZ_SECONDS; `make fuzz FUZZ_TARGETS=native` runs
# one. Each prints its number of executions. Logs, corpora and failing inputs go to build/fuzz.

FUZZ_SECONDS ?= 600
FUZZ_TARGETS ?= $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_BUILD := $(BUILD)/fuzz
# A report needs only the line numbers of -g1.
SANITIZERS := -O1 -g1 -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all

.PHONY: fuzz fuzz-runs fuzz-seeds test-sanitized fixture-tests

fuzz:
	DEPS=$(DEPS) scripts/setup.sh fuzz
	@$(MAKE) -s -k -j2 fuzz-runs BUILD=$(FUZZ_BUILD) CC=clang \
		CFLAGS='$(SANITIZERS) -fsanitize=fuzzer-no-link'

fuzz-runs: $(FUZZ_TARGETS:%=fuzz-run/%)

fuzz-seeds:
	$(PYTHON) scripts/fuzz_seeds.py $(BUILD)/corpus

.PRECIOUS: $(BUILD)/fuzz_%
$(BUILD)/fuzz_%: tests/fuzz/fuzz_%.c $(wildcard tests/fuzz/*.h) $(CORE_OBJECTS)
	$(COMPILE) -fsanitize=fuzzer $< $(CORE_OBJECTS) $(CORE_LIBS) -o $@

# Only these need Python.
$(BUILD)/fuzz_converters $(BUILD)/fuzz_json_values: $(BUILD)/%: tests/fuzz/%.c \
		$(wildcard tests/fuzz/*.h) $(CORE_OBJECTS) $(filter-out %/main.o,$(EMBED_OBJECTS))
	$(COMPILE) $(PYTHON_CFLAGS) -fsanitize=fuzzer $< $(filter %.o,$^) $(PYTHON_LDFLAGS) $(CORE_LIBS) -o $@

fuzz-run/%: $(BUILD)/fuzz_% fuzz-seeds
	$< -max_total_time=$(FUZZ_SECONDS) -max_len=4096 -timeout=10 -malloc_limit_mb=512 \
		-print_final_stats=1 -artifact_prefix=$(BUILD)/$*- $(BUILD)/corpus/$* \
		>$(BUILD)/$*.log 2>&1 || { tail -60 $(BUILD)/$*.log; exit 1; }
	sed -n 's/^stat::number_of_executed_units: *\(.*\)/$*: \1 executions, no failure/p' $(BUILD)/$*.log

test-sanitized: setup
	$(MAKE) -j2 unit-tests fixture-tests BUILD=$(BUILD)/sanitized CFLAGS='$(SANITIZERS)'

# CPython leaves memory allocated at exit.
fixture-tests: all
	ASAN_OPTIONS=detect_leaks=0 CHUDF_BUILD=$(abspath $(BUILD)) \
		CHUDF_DEPS=$(abspath $(DEPS)) CHUDF_TEST_KERNEL_FLAGS='$(filter -fsan% -fno-san%,$(CFLAGS))' \
		$(TOOLS)/pytest -n2 tests/e2e/test_fixtures.py tests/compiler/test_kernels.py::test_cases \
		$(PYTEST_ARGS)
