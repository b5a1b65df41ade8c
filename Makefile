# `make` builds build/chudf and installs nothing.
# See docs/contributing/development.md for the other targets.

BUILD ?= build
DEPS ?= .deps
# The system's Python is optimised, and the clickhouse user can read it; a pyenv build is neither.
PYTHON ?= $(shell scripts/default-python.sh)
# static is faster; shared picks up Python's security fixes without a rebuild.
LINK ?= auto
CFLAGS ?= -O2 -g -flto=auto

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' pyproject.toml)
TOOLS := $(abspath $(DEPS))/venv/bin
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wformat=2 -Wvla
BASE_FLAGS := -std=c11 -D_GNU_SOURCE -DCHUDF_VERSION='"$(VERSION)"' -Iinclude -pthread \
	-fvisibility=hidden -ffp-contract=off $(WARNINGS)
CORE_LIBS := -lexpat -lyaml -lm -pthread

# These layers compile without Python's headers, so the compiler guards that border.
CORE_SOURCES := $(wildcard $(patsubst %,src/%/*.c,base types text descriptor columns format))
EMBED_SOURCES := $(filter-out $(CORE_SOURCES) src/cli/launcher.c,$(wildcard src/*.c src/*/*.c src/*/*/*.c))
PYTHON_SOURCES := $(shell find src/python src/compiler -name '*.py')
KERNEL_SOURCES := $(wildcard include/chudf/base/*.h include/chudf/kernel/*.h src/kernel/*/*.c)
CORE_OBJECTS := $(CORE_SOURCES:%.c=$(BUILD)/%.o)
EMBED_OBJECTS := $(EMBED_SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/frozen.o $(BUILD)/frozen_launcher.o
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/test_*.c))

.PHONY: test-long lint-c lint-python all setup demo test run-tests unit-tests lint lint-deep format clean FORCE
.DELETE_ON_ERROR:

all: $(BUILD)/chudf

# Set-up may have to install Python itself, so it must not wait for these flags.
ifneq ($(filter-out setup demo test test-engines differential limits soak test-sanitized fixtures fuzz bench clean,$(or $(MAKECMDGOALS),all)),)
-include $(BUILD)/python.mk
endif

# Rewritten only when it changes, so that another PYTHON or LINK rebuilds what it must.
$(BUILD)/python.id: $(if $(MAKE_RESTARTS),,FORCE)
	@mkdir -p $(@D)
	@$(PYTHON) -Sc 'import sys; print(sys.base_prefix, sys.version, sys.abiflags, "$(LINK)")' >$@.new
	@cmp -s $@.new $@ && rm $@.new || mv $@.new $@

$(BUILD)/python.mk: $(BUILD)/python.id scripts/python_flags.py
	@$(PYTHON) scripts/python_flags.py $(LINK) >$@

$(filter-out $(BUILD)/src/kernel/core/%,$(EMBED_OBJECTS)): LAYER_FLAGS = $(PYTHON_CFLAGS)
$(EMBED_OBJECTS): $(BUILD)/python.mk

COMPILE = $(CC) $(BASE_FLAGS) $(LAYER_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

$(BUILD)/frozen.o $(BUILD)/frozen_launcher.o: %.o: %.c
	$(COMPILE) -c $< -o $@

$(BUILD)/frozen.c: scripts/freeze.py $(PYTHON_SOURCES) $(KERNEL_SOURCES) $(BUILD)/python.mk
	$(PYTHON) scripts/freeze.py >$@

# The binary carries the launcher of bundles. Without a static C library only `chudf bundle` fails.
$(BUILD)/launcher: src/cli/launcher.c
	@mkdir -p $(@D)
	$(CC) -std=c11 -D_GNU_SOURCE $(WARNINGS) -Os -static -s -Wl,--gc-sections $< -o $@ || : >$@

$(BUILD)/frozen_launcher.c: $(BUILD)/launcher scripts/freeze.py
	$(PYTHON) scripts/freeze.py $< >$@

# Kernels find their runtime among the exported symbols.
$(BUILD)/chudf: $(CORE_OBJECTS) $(EMBED_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -rdynamic $^ $(PYTHON_LDFLAGS) $(CORE_LIBS) -ldl -o $@

# GCC optimises the core here, once, and not again for each unit test. Clang lacks the flags.
# With several partitions, static names become global, and clash with those of a test's own link.
FINISH_LTO = $(shell $(CC) -flinker-output=nolto-rel -E - </dev/null >/dev/null 2>&1 && \
	echo -flinker-output=nolto-rel -flto-partition=one)

$(BUILD)/core.o: $(CORE_OBJECTS)
	$(CC) $(filter -O% -g% -flto%,$(CFLAGS)) -r $(FINISH_LTO) $^ -o $@

# The part of the kernels' runtime that needs no Python.
$(BUILD)/tests/unit/test_kernel: $(patsubst %,$(BUILD)/src/kernel/core/%.o,characters dicts \
	integers lists notes positions searching sorting text)

# The part that is compared with CPython, with all that it calls.
$(BUILD)/tests/unit/test_counterparts: $(patsubst %,$(BUILD)/src/kernel/core/%.o,characters \
	decimal_text decimals dicts integers json_dump json_load lists notes positions searching text \
	time_text) $(patsubst %,$(BUILD)/src/kernel/cpython/%.o,decimal_objects floats guards in_place \
	keeping numerals objects runtime scratch time_objects unicode zones)
$(BUILD)/tests/unit/test_counterparts: private LAYER_FLAGS = $(PYTHON_CFLAGS)
$(BUILD)/tests/unit/test_counterparts: private CORE_LIBS := -rdynamic $(PYTHON_LDFLAGS) $(CORE_LIBS) -ldl

$(BUILD)/tests/unit/%: tests/unit/%.c $(BUILD)/core.o
	@mkdir -p $(@D)
	$(COMPILE) $(LDFLAGS) $< $(filter %.o,$^) -lcmocka $(CORE_LIBS) -o $@

setup:
	DEPS=$(DEPS) scripts/setup.sh test

demo:
	DEPS=$(DEPS) scripts/setup.sh demo
	$(MAKE) -j2 all
	PATH="$(abspath $(BUILD)):$$PATH" DEPS=$(DEPS) scripts/demo.sh

test: setup
	$(MAKE) -j2 run-tests

unit-tests: $(UNIT_TESTS)
	@set -e; for test in $^; do $(EMULATOR) $$test; done

test-long: setup
	$(MAKE) -j2 run-tests MARKS=long

# Many tests wait, so three processes keep two cores busy.
MARKS = not long
run-tests: all unit-tests
	CHUDF_BUILD=$(abspath $(BUILD)) CHUDF_DEPS=$(abspath $(DEPS)) $(TOOLS)/pytest -n3 \
		-m '$(MARKS)' $(PYTEST_ARGS)

C_FILES = $(shell find src include tests -name '*.[ch]')

lint: lint-c lint-python

lint-c:
	clang-format --dry-run -Werror $(C_FILES)
	$(MAKE) -k -j2 $(patsubst %,tidy/%,$(filter %.c,$(C_FILES)))

lint-python:
	$(TOOLS)/ruff check .
	$(TOOLS)/ruff format --check .
	$(TOOLS)/mypy

# The steps that the analyzer may take in each function. Clang's own 225,000 take too long for CI.
TIDY_STEPS ?= 20000

lint-deep:
	$(MAKE) lint TIDY_STEPS=225000

tidy/%: FORCE
	@scripts/tidy.sh $* $(TIDY_STEPS) $(BASE_FLAGS) $(PYTHON_CFLAGS)

format:
	clang-format -i $(C_FILES)
	$(TOOLS)/ruff check --quiet --fix-only .
	$(TOOLS)/ruff format --quiet .

clean:
	rm -rf $(BUILD)

include scripts/make/airflow.mk
include scripts/make/arm64.mk
include scripts/make/bench.mk
include scripts/make/embeddings.mk
include scripts/make/fixtures.mk
include scripts/make/fuzz.mk
include scripts/make/install.mk
include scripts/make/reliability.mk

-include $(CORE_OBJECTS:.o=.d) $(EMBED_OBJECTS:.o=.d) $(UNIT_TESTS:=.d)
