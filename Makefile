# Each target first installs the Debian or Ubuntu packages that it lacks (packages.txt).
#
#   make        build build/drypoint
#   make demo   draw a generated seashell
#   make test   run the tests; with SANITIZE=ON, under AddressSanitizer and UndefinedBehaviorSanitizer
#   make sheet  draw the models in MODELS (../shared by default) from several sides, onto build/sheets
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

SOURCE_FOLDERS = $(wildcard include src apps bench examples scripts tests)
sources = $(sort $(shell find $(SOURCE_FOLDERS) -name '$(1)'))
TYPED_PYTHON = $(filter-out tests/%,$(call sources,*.py))
VENV = build-lint
READERS = build-readers

.PHONY: all demo sheet gpu-bench test lint format clean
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

gpu-bench: all
	$(COMPILE) --target gpu_bench

test: $(READERS)/installed
	@scripts/install-packages build test
	$(CONFIGURE) -DDRYPOINT_TESTS=ON
	$(COMPILE)
	ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure --no-tests=error

lint: $(VENV)/installed
	@scripts/install-packages build test lint
	$(CONFIGURE) -DDRYPOINT_TESTS=ON
	@echo clang-format
	@clang-format --dry-run --Werror $(call sources,*.[ch])
	@echo clang-tidy
	@printf '%s\n' $(call sources,*.c) | \
		xargs -P $(JOBS) -n 1 clang-tidy -p $(BUILD) --quiet --extra-arg=-fno-caret-diagnostics
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check $(call sources,*.py)
	$(if $(TYPED_PYTHON),$(VENV)/bin/mypy $(TYPED_PYTHON))

format: $(VENV)/installed
	@clang-format -i $(call sources,*.[ch])
	$(VENV)/bin/ruff format $(call sources,*.py)

$(VENV)/installed: scripts/lint-requirements.txt
$(READERS)/installed: tests/readers/requirements.txt
$(VENV)/installed $(READERS)/installed:
	@scripts/install-packages $(if $(filter $(VENV),$(@D)),lint,test)
	/usr/bin/python3 -m venv $(@D)
	$(@D)/bin/pip install --quiet --no-compile --requirement $<
	@touch $@

clean:
	rm -rf build build-sanitize $(VENV) $(READERS)
