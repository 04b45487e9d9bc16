# Each target first installs the Debian or Ubuntu packages that it lacks (packages.txt).
#
#   make        build build/drypoint
#   make demo   draw a generated seashell
#   make test   run the tests; with SANITIZE=ON, under AddressSanitizer and UndefinedBehaviorSanitizer
#   make deb    build a Debian package, in build/dist
#   make wheel  build a Python wheel that carries its libraries, in build/dist
#   make test-packages  try both, and pip from git, on fresh Debian systems; it needs root
#   make sheet  draw the models in MODELS (../shared by default) from several sides, onto build/sheets
#   make survey time every feature, beside Blender if that is installed; about ten minutes
#   make gpu-bench  build a benchmark that runs on a bare GPU machine
#   make lint   check the C and the Python

WERROR ?= OFF
SANITIZE ?= OFF
BUILD ?= $(if $(filter ON,$(SANITIZE)),build-sanitize,build)
JOBS ?= $(shell nproc)

# As a variable, this leaves alone a folder that was configured with another generator.
export CMAKE_GENERATOR ?= Ninja
CONFIGURE = cmake -S . -B $(BUILD) --log-level=WARNING -DDRYPOINT_WERROR=$(WERROR) -DDRYPOINT_SANITIZE=$(SANITIZE)
COMPILE = cmake --build $(BUILD) --parallel $(JOBS)

SOURCE_FOLDERS = $(wildcard include src apps bench examples packaging python scripts tests)
sources = $(sort $(shell find $(SOURCE_FOLDERS) -name '$(1)'))
# mypy reads the package from the build, where its generated modules are.
TYPED_PYTHON = $(filter-out tests/% python/drypoint/%,$(call sources,*.py)) $(BUILD)/python/drypoint
VENV = build-venv
WITH_TESTS = -DDRYPOINT_TESTS=ON -DDRYPOINT_PYTHON=$(if $(filter ON,$(SANITIZE)),,$(abspath $(VENV))/bin/python)
READERS = build-readers

.PHONY: all demo sheet survey gpu-bench deb wheel test test-packages lint format clean
.NOTPARALLEL:

all:
	@scripts/install-packages build
	$(CONFIGURE)
	$(COMPILE)

demo: all
	$(BUILD)/examples/seashell $(BUILD)/seashell.ply
	$(BUILD)/drypoint draw $(BUILD)/seashell.ply -o $(BUILD)/seashell.svg -o $(BUILD)/seashell.png
	@echo "Drew $(BUILD)/seashell.svg and $(BUILD)/seashell.png"

sheet: all
	@scripts/install-packages test
	bench/contact_sheet.py $(MODELS) --drypoint $(BUILD)/drypoint --output $(BUILD)/sheets

survey: $(VENV)/installed
	@scripts/install-packages build test bench
	$(VENV)/bin/pip install --quiet matplotlib scipy
	$(CONFIGURE) $(WITH_TESTS)
	$(COMPILE)
	PYTHONPATH=$(BUILD)/python $(VENV)/bin/python bench/survey.py --build $(BUILD) $(FLAGS)

gpu-bench: all
	$(COMPILE) --target gpu_bench

deb: all
	@scripts/install-packages package
	cpack --config $(BUILD)/CPackConfig.cmake -B $(BUILD)/dist

wheel: $(VENV)/installed
	@scripts/install-packages build package
	rm -rf $(BUILD)/wheel/*.whl $(BUILD)/dist/*.whl
	$(VENV)/bin/pip wheel --no-deps --config-settings build-dir=$(BUILD)/wheel --wheel-dir $(BUILD)/wheel .
	$(VENV)/bin/python packaging/bundle.py $(BUILD)/wheel/*.whl $(BUILD)/dist

test-packages: deb wheel
	DRYPOINT_BUILD=$(abspath $(BUILD)) PYTHONPATH=tests/cli \
		$(VENV)/bin/python -m pytest -v -p no:cacheprovider tests/install/clean_systems.py

test: $(READERS)/installed $(VENV)/installed
	@scripts/install-packages build test
	$(CONFIGURE) $(WITH_TESTS)
	$(COMPILE)
	ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure --no-tests=error

lint: $(VENV)/installed
	@scripts/install-packages build test lint
	$(CONFIGURE) $(WITH_TESTS)
	@echo clang-format
	@clang-format --dry-run --Werror $(call sources,*.[ch])
	@echo clang-tidy
	@printf '%s\n' $(call sources,*.c) | \
		xargs -P $(JOBS) -n 1 clang-tidy -p $(BUILD) --quiet --extra-arg=-fno-caret-diagnostics
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check $(call sources,*.py)
	$(COMPILE) --target python_package
	$(VENV)/bin/mypy $(TYPED_PYTHON)

format: $(VENV)/installed
	@clang-format -i $(call sources,*.[ch])
	$(VENV)/bin/ruff format $(call sources,*.py)

$(VENV)/installed: scripts/requirements.txt
$(READERS)/installed: tests/readers/requirements.txt
$(VENV)/installed $(READERS)/installed:
	@scripts/install-packages test
	/usr/bin/python3 -m venv $(@D)
	$(@D)/bin/pip install --quiet --no-compile --requirement $<
	@touch $@

clean:
	rm -rf build build-sanitize $(VENV) $(READERS)
