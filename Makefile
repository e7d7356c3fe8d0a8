# build, demo, test and dist need only Go. The other targets install their tools into $(CACHE).
CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/babizoo
PLATFORMS ?= $(shell go env GOOS)/$(shell go env GOARCH)

# Every target gets the same flags, so that a package is compiled once for all of them. The flags are in the
# environment because tests, linters and scripts start go commands of their own.
# The tag disable_grpc_modules leaves out the parts of Google's SDK that only its gRPC transport uses.
TAGS := disable_grpc_modules
export CGO_ENABLED := 0
export GOFLAGS := $(shell go env GOFLAGS) -trimpath -tags=$(TAGS) -ldflags=-s

# The tag browser adds the test of the HTML report, whose library is slow to compile.
ALL_TAGS := $(TAGS),browser

# With a profile the compiler builds every package again, so only dist and bench use it.
# It is not named default.pgo, which every go build would use.
PROFILE := cmd/babizoo/cpu.pgo

# lint runs go vet.
GO_TEST := go test -vet=off

# $(call packages_with,Name) lists the packages whose tests have a function that starts with Name.
packages_with = $(sort $(dir $(shell grep -rl --include='*_test.go' '^func $(1)' .)))

LINT_VERSION := v2.15.0
LINT := $(CACHE)/golangci-lint-$(LINT_VERSION)/golangci-lint
# This one is a Go module too, and is installed on its own so that its dependencies stay out of go.mod.
FAKE_GCS_VERSION := v1.56.1
FAKE_GCS := $(CACHE)/fake-gcs-server-$(FAKE_GCS_VERSION)/fake-gcs-server
CONDA ?= micromamba
PYTHON_ENV := $(CACHE)/python-$(firstword $(shell cksum < scripts/interop/packages.txt))
PYTHON_READY := $(PYTHON_ENV)/.ready
CLUSTER_ENV := $(CACHE)/cluster-$(firstword $(shell cksum < scripts/cluster/packages.txt))
CLUSTER_READY := $(CLUSTER_ENV)/.ready
TRAIN_ENV := $(CACHE)/train-$(firstword $(shell cksum < examples/train/packages.txt))
TRAIN_READY := $(TRAIN_ENV)/.ready

.PHONY: build demo test test-race test-limits test-data test-browser test-cluster test-install fuzz interop
.PHONY: test-tokens traffic train bench bench-go pgo lint dist clean require-data

build:
	go build -o bin/ ./cmd/babizoo

demo: build
	bin/babizoo demo

test:
	$(GO_TEST) ./...

# The race detector needs cgo.
test-race: CGO_ENABLED := 1
test-race:
	BABIZOO_DATA= $(GO_TEST) -race -short -skip PlainRecount \
		./pipeline/... ./internal/app/download ./internal/data/scan ./internal/base/parallel ./internal/base/spill
	$(GO_TEST) -race -run 'TheFolder|Completions|ProgramsThatFail|AnyNumberOfWorkers' \
		./mixture/... ./internal/app/score ./internal/app/simulate/teach ./internal/app/tokenize

test-limits:
	BABIZOO_LIMITS=1 $(GO_TEST) -count=1 -run TestLimits -v ./cmd/babizoo

require-data:
	@test -d "$(BABIZOO_DATA)" || { echo "Set BABIZOO_DATA to the folder of real archives." >&2; exit 2; }

test-data: require-data
	BABIZOO_DATA="$(abspath $(BABIZOO_DATA))" $(GO_TEST) -count=1 -run RealData -v $(call packages_with,Test.*RealData)

BROWSER_PROGRAM ?= chromium
test-browser:
	BABIZOO_BROWSER=$(BROWSER_PROGRAM) $(GO_TEST) -tags=$(ALL_TAGS) -count=1 -run Browser -v ./stats

test-cluster: build $(CLUSTER_READY) $(FAKE_GCS)
	PATH="$(CLUSTER_ENV)/bin:$(dir $(FAKE_GCS)):$$PATH" JAVA_HOME=$(CLUSTER_ENV)/lib/jvm \
		python scripts/cluster/check.py bin/babizoo $(BABIZOO_DATA)

SCALES ?= 1 10
traffic: require-data build $(CLUSTER_READY)
	PATH="$(CLUSTER_ENV)/bin:$$PATH" python scripts/cluster/traffic.py bin/babizoo $(BABIZOO_DATA) --scales $(SCALES)

test-install: build dist
	scripts/check_install.sh

FUZZTIME ?= 3m
fuzz:
	for target in $$($(GO_TEST) -list '^Fuzz' ./internal/testkit/fuzz | grep '^Fuzz'); do \
		$(GO_TEST) -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1x \
			./internal/testkit/fuzz || exit; \
	done

interop: build $(PYTHON_READY)
	$(PYTHON_ENV)/bin/python scripts/interop/check.py bin/babizoo $(BABIZOO_DATA)
	$(if $(BABIZOO_DATA),$(PYTHON_ENV)/bin/python scripts/interop/chats.py bin/babizoo $(BABIZOO_DATA))
	$(if $(BABIZOO_DATA),$(PYTHON_ENV)/bin/python scripts/interop/manual.py bin/babizoo $(BABIZOO_DATA))

TOKENS_FLAGS ?=
test-tokens: require-data build $(PYTHON_READY)
	$(PYTHON_ENV)/bin/python scripts/tokens/check.py bin/babizoo $(BABIZOO_DATA) $(TOKENS_FLAGS)

train: $(TRAIN_READY)
	@test -d "$(TOKENS)" || { echo "Set TOKENS to a folder from babizoo tokenize --pack." >&2; exit 2; }
	$(TRAIN_ENV)/bin/python examples/train/train.py $(TOKENS)

BENCH_FLAGS ?=
bench: require-data $(PYTHON_READY)
	go build -pgo=$(PROFILE) -o bin/pgo/ ./cmd/babizoo
	$(PYTHON_ENV)/bin/python scripts/bench/run.py bin/pgo/babizoo $(BABIZOO_DATA) $(BENCH_FLAGS)

BENCHTIME ?= 1s
bench-go:
	$(GO_TEST) -run '^$$' -bench . -benchtime $(BENCHTIME) -benchmem $(call packages_with,Benchmark)

pgo:
	scripts/bench/pgo.sh "$(BABIZOO_BENCH)" $(PROFILE)

lint: $(LINT) $(PYTHON_READY) $(CLUSTER_READY)
	go mod tidy -diff
	go vet -tags=$(ALL_TAGS) ./...
	$(LINT) run --build-tags=$(ALL_TAGS)
	$(PYTHON_ENV)/bin/ruff check scripts examples
	$(PYTHON_ENV)/bin/ruff format --check scripts examples
	$(PYTHON_ENV)/bin/mypy scripts/bench scripts/interop examples
	$(PYTHON_ENV)/bin/mypy scripts/tokens
	$(CLUSTER_ENV)/bin/mypy scripts/cluster scripts/spark
	$(PYTHON_ENV)/bin/shellcheck .ci/run scripts/*.sh scripts/*/*.sh

dist:
	scripts/dist.sh $(PROFILE) $(PLATFORMS)

clean:
	rm -rf bin dist demo-corpus

$(LINT):
	GOBIN=$(dir $@) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

$(FAKE_GCS):
	GOBIN=$(dir $@) go install github.com/fsouza/fake-gcs-server@$(FAKE_GCS_VERSION)

$(PYTHON_READY): PACKAGES := scripts/interop/packages.txt
$(CLUSTER_READY): PACKAGES := scripts/cluster/packages.txt
$(TRAIN_READY): PACKAGES := examples/train/packages.txt
$(PYTHON_READY) $(CLUSTER_READY) $(TRAIN_READY):
	rm -rf $(@D)
	$(CONDA) create --yes --quiet --prefix $(@D) --override-channels --channel conda-forge --file $(PACKAGES)
	touch $@
