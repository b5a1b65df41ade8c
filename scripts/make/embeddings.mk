# Runs functions/embed on its real model, which is a download of 90 MB.
.PHONY: test-embeddings

test-embeddings: all
	DEPS=$(DEPS) scripts/setup.sh embeddings
	$(TOOLS)/python functions/embed/fetch_model.py
	CHUDF_BUILD=$(abspath $(BUILD)) CHUDF_DEPS=$(abspath $(DEPS)) \
		$(TOOLS)/pytest tests/embeddings/vector_search.py
