.PHONY: fixtures

fixtures: setup
	CHUDF_DEPS=$(abspath $(DEPS)) $(TOOLS)/python scripts/make_fixtures.py
