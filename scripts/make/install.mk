# Installing, and testing on other Pythons.

PREFIX ?= /usr/local
INSTALL_BIN = $(DESTDIR)$(PREFIX)/bin
INSTALL_SHARE = $(DESTDIR)$(PREFIX)/share/chudf

.PHONY: install install-versioned uninstall test-pythons

all: $(BUILD)/chudf-driver

$(BUILD)/chudf-driver: | $(BUILD)/chudf
	ln -sf chudf $@

# Adds chudf-X.Y beside the others. It is renamed into place, as workers may be starting.
install-versioned: $(BUILD)/chudf
	install -D -m 755 $< "$(INSTALL_BIN)/.chudf.new"
	mv -f "$(INSTALL_BIN)/.chudf.new" "$(INSTALL_BIN)/chudf-$(PYTHON_VERSION)"
	$(PYTHON) scripts/install_package.py install "$(PREFIX)" "$(DESTDIR)"

install: install-versioned
	ln -sf chudf-$(PYTHON_VERSION) "$(INSTALL_BIN)/chudf"
	ln -sf chudf "$(INSTALL_BIN)/chudf-driver"
	$(BUILD)/chudf driver --driver-file "$(PREFIX)/bin/chudf-driver" >$(BUILD)/python_driver.xml
	install -D -m 644 $(BUILD)/python_driver.xml "$(INSTALL_SHARE)/python_driver.xml"

uninstall:
	rm -f "$(INSTALL_BIN)/chudf" "$(INSTALL_BIN)/chudf-driver" "$(INSTALL_BIN)"/chudf-3.*
	rm -rf "$(INSTALL_SHARE)"
	$(PYTHON) scripts/install_package.py uninstall "$(PREFIX)" "$(DESTDIR)"

# PYTHONS lists interpreters to use instead of those that the script finds.
test-pythons: setup
	$(TOOLS)/python scripts/pythons.py --build $(BUILD) --deps $(DEPS) $(PYTHONS)
