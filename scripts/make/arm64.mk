# The unit tests, the fixtures and the compiler's cases on arm64. It is too slow for CI.

.PHONY: test-arm64

test-arm64: setup
	DEPS=$(DEPS) scripts/setup.sh arm64
	scripts/arm64.sh $(BUILD)/arm64 $(DEPS) -n2 \
		$(or $(PYTEST_ARGS),tests/e2e/test_fixtures.py tests/compiler/test_kernels.py)
