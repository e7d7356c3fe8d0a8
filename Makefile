# build, demo, test and dist need only Go. The other targets install their tools into $(CACHE).
CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/babizoo
PLATFORMS ?= $(shell go env GOOS)/$(shell go env GOARCH)
# With the profile in cmd/babizoo, tests and linters would compile every package a second time.
GO_TEST := go test -pgo=off

LINT_VERSION := v2.15.0
LINT := $(CACHE)/golangci-lint-$(LINT_VERSION)/golangci-lint
CONDA ?= micromamba
PYTHON_ENV := $(CACHE)/python-$(firstword $(shell cksum < scripts/interop/packages.txt))
PYTHON_READY := $(PYTHON_ENV)/.ready
CLUSTER_ENV := $(CACHE)/cluster-$(firstword $(shell cksum < scripts/cluster/packages.txt))
CLUSTER_READY := $(CLUSTER_ENV)/.ready

.PHONY: build demo test test-race test-data test-browser test-cluster test-install fuzz interop bench bench-go pgo lint dist clean

build:
	CGO_ENABLED=0 go build -trimpath -o bin/ ./cmd/babizoo

demo: build
	bin/babizoo demo

test:
	$(GO_TEST) ./...

test-race:
	BABIZOO_DATA= $(GO_TEST) -race -short -skip PlainRecount ./pipeline ./pipeline/internal/census ./internal/app/download ./internal/data/scan
	$(GO_TEST) -race -run 'TheFolder|Completions|ProgramsThatFail' ./mixture ./internal/app/score ./internal/app/simulate/teach

test-data:
	@test -d "$(BABIZOO_DATA)" || { echo "Set BABIZOO_DATA to the folder of real archives." >&2; exit 2; }
	BABIZOO_DATA="$(abspath $(BABIZOO_DATA))" $(GO_TEST) -count=1 -run RealData -v ./pipeline ./mixture ./internal/app/score ./internal/app/simulate/teach ./cmd/babizoo

BROWSER_PROGRAM ?= chromium
test-browser:
	BABIZOO_BROWSER=$(BROWSER_PROGRAM) $(GO_TEST) -count=1 -run Browser -v ./stats

test-cluster: build $(CLUSTER_READY)
	PATH="$(CLUSTER_ENV)/bin:$$PATH" JAVA_HOME=$(CLUSTER_ENV)/lib/jvm python scripts/cluster/check.py bin/babizoo $(BABIZOO_DATA)

test-install: build dist
	scripts/check_install.sh

FUZZTIME ?= 3m
fuzz:
	for target in $$($(GO_TEST) -list '^Fuzz' ./internal/testkit/fuzz | grep '^Fuzz'); do \
		$(GO_TEST) -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1x ./internal/testkit/fuzz || exit; \
	done

interop: build $(PYTHON_READY)
	$(PYTHON_ENV)/bin/python scripts/interop/check.py bin/babizoo $(BABIZOO_DATA)
	$(if $(BABIZOO_DATA),$(PYTHON_ENV)/bin/python scripts/interop/manual.py bin/babizoo $(BABIZOO_DATA))

BENCH_FLAGS ?=
bench: build $(PYTHON_READY)
	@test -d "$(BABIZOO_DATA)" || { echo "Set BABIZOO_DATA to the folder of real archives." >&2; exit 2; }
	$(PYTHON_ENV)/bin/python scripts/bench/run.py bin/babizoo $(BABIZOO_DATA) $(BENCH_FLAGS)

BENCHTIME ?= 1s
bench-go:
	$(GO_TEST) -run '^$$' -bench . -benchtime $(BENCHTIME) -benchmem ./internal/data/scan ./internal/base/tokens ./adapters/builtin ./unified

pgo:
	scripts/bench/pgo.sh "$(BABIZOO_BENCH)"

lint: $(LINT) $(PYTHON_READY) $(CLUSTER_READY)
	go mod tidy -diff
	go vet -pgo=off ./...
	GOFLAGS="$$GOFLAGS -pgo=off" $(LINT) run
	$(PYTHON_ENV)/bin/ruff check scripts examples
	$(PYTHON_ENV)/bin/ruff format --check scripts examples
	$(PYTHON_ENV)/bin/mypy scripts/bench scripts/interop examples
	$(CLUSTER_ENV)/bin/mypy scripts/cluster scripts/spark
	$(PYTHON_ENV)/bin/shellcheck .ci/run scripts/*.sh scripts/*/*.sh

dist:
	scripts/dist.sh $(PLATFORMS)

clean:
	rm -rf bin dist demo-corpus

$(LINT):
	GOBIN=$(dir $@) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

$(PYTHON_READY): PACKAGES := scripts/interop/packages.txt
$(CLUSTER_READY): PACKAGES := scripts/cluster/packages.txt
$(PYTHON_READY) $(CLUSTER_READY):
	rm -rf $(@D)
	$(CONDA) create --yes --quiet --prefix $(@D) --override-channels --channel conda-forge --file $(PACKAGES)
	touch $@
