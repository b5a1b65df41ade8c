.PHONY: bench

# BENCH_ARGS=--help lists the sections and options.
bench:
	DEPS=$(DEPS) scripts/setup.sh bench
	$(MAKE) -j2 all
	CHUDF_BUILD=$(abspath $(BUILD)) CHUDF_DEPS=$(abspath $(DEPS)) PYTHONPATH=scripts:src/python \
		$(TOOLS)/python -m bench $(BENCH_ARGS)

.PHONY: instructions

# For example: make instructions ARGS='--baseline HEAD~1 loops.*'
instructions:
	DEPS=$(DEPS) scripts/setup.sh bench
	$(MAKE) -j2 all
	CHUDF_BUILD=$(abspath $(BUILD)) CHUDF_DEPS=$(abspath $(DEPS)) PYTHONPATH=scripts:src/python \
		$(TOOLS)/python -m bench.instructions $(ARGS)
