# The commit of the latest release, whose API must still hold.
RELEASED := e9209d06512e241245eea6c687d9bd814b149768

# Tools are installed under .tools, at these versions.
GOLANGCI_LINT := v2.12.2
APIDIFF       := v0.0.0-20261121134650-e1094eeca1b5

# Without folders in its keys, one build cache serves every target, and each copy of the release that `make api` makes.
export GOFLAGS := $(shell go env GOFLAGS) -trimpath

TOOLS   := $(CURDIR)/.tools
MODULES := $(patsubst %/go.mod,%,$(shell find . -name go.mod -not -path './.*' -not -path '*/node_modules/*'))
# Those that users import. The rest are examples, benchmarks and trials, which need large dependencies.
PRODUCT := . ./otelautolang ./temporal
OTHERS  := $(filter-out $(PRODUCT),$(MODULES))
each     = @set -e; for module in $(or $(2),$(MODULES)); do echo "== $$module"; (cd $$module && $(1)); done

.PHONY: build test test-race test-poison test-removals test-32bit test-integration lint lint-js vet bench bench-js bench-costs soak fuzz docs api wasm npm site dist

build:
	go build ./cmd/autolang

# On a fresh clone, the vet that `go test` runs would analyse every dependency. `make vet` has it.
test:
	$(call each,go test -vet=off ./...,$(PRODUCT))

# The packages that start goroutines or share state, less the tests that only compute, which take ten times as long there.
CONCURRENT := . ./agent/... ./bindings ./e2e ./isolate ./play/... ./std/file ./std/http ./vm $(addprefix ./internal/,bridge build hostcall pool remote)
COMPUTING  := WhatPassesTheChecker|HonestWork|ManyRowsCanBeSaved|OneMistakeGives|KotlinFunctionsArePresent|CorpusScriptsResume|LabelsFollow
COMPUTING  := $(COMPUTING)|TestScripts/stdlib|TestScripts/corpus/jobs|Runaways|OpeningExamples|DispatchSwitch|Of10MB|Megabytes|ALargeStructured

# Without the setting, each test binary and each server that one starts sleeps for a second as it exits.
test-race:
	CGO_ENABLED=1 GORACE=atexit_sleep_ms=0 go test -race -skip '$(COMPUTING)' $(CONCURRENT)

# Crashes on any use of a slab's memory after it has been recycled.
test-poison:
	go test -tags poison -skip 'ResumeAtEveryCall|Readme|Tutorial|TheManuals' . ./e2e ./internal/remote ./internal/slab ./internal/value ./parser/... ./stdlib ./types ./vm

# Removes each rule of the analysis of labels in turn, and fails if no test notices.
test-removals:
	go test -tags removals -run RemovingAnyRule ./internal/flow

# One build serves for both. It needs a machine that can run 386 binaries, as linux/amd64 can.
test-32bit:
	GOARCH=386 $(MAKE) test-poison

# Needs Node.js with npm, chromium and temporal on the PATH. .ci/run shows where to get them.
test-integration:
	$(call each,go test -tags integration -run Integration ./...,$(PRODUCT))
	$(call each,go test -tags integration ./...,$(OTHERS))

# Two of the linters analyse every dependency too, which for the examples' SDKs takes minutes. `make vet` covers one of them.
lint: $(TOOLS)/golangci-lint-$(GOLANGCI_LINT)
	$(call each,$< run --config $(CURDIR)/.golangci.yml ./...,$(PRODUCT))
	$(call each,$< run --config $(CURDIR)/.golangci.yml --disable govet --disable staticcheck ./...,$(OTHERS))

# The tests in js/test are type-checked against the packed tarball, by test-integration.
lint-js: js/node_modules
	cd js && node_modules/.bin/tsc --noEmit && node_modules/.bin/biome ci --error-on-warnings

vet:
	$(call each,go build -o /dev/null ./... && go vet -tags integration ./...)
	go vet -tags poison,removals ./internal/slab ./internal/flow
	GOOS=wasip1 GOARCH=wasm go build -o /dev/null . ./cmd/autolang-guest ./internal/jshost/module ./play/internal/module

bench:
	cd bench && go run . $(BENCHFLAGS)

bench-js: npm
	scripts/bench-js.sh

bench-costs:
	go test -run '^$$' -bench 'BuiltinCosts|Runaway|CompileLimits|Growth|Deadline' -benchtime 1x -timeout 30m ./e2e

soak:
	go test -run '^$$' -bench Soak -benchtime 1x ./e2e

FUZZTIME ?= 10m
fuzz:
	@set -e; for package in $$(go list ./...); do \
		for target in $$(go test -list '^Fuzz' $$package | grep '^Fuzz'); do \
			go test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) $$package; \
		done; \
	done

docs:
	go test ./stdlib -run Reference -update

api: $(TOOLS)/apidiff-$(APIDIFF)
	scripts/api.sh $< $(RELEASED)

wasm:
	GOOS=wasip1 GOARCH=wasm go build -ldflags='-s -w' -o dist/autolang.wasm ./cmd/autolang-guest

npm site: js/node_modules
	scripts/js.sh $@

js/node_modules: js/package-lock.json
	cd js && npm ci --ignore-scripts --no-audit --no-fund
	touch $@

dist:
	scripts/dist.sh

$(TOOLS)/golangci-lint-$(GOLANGCI_LINT):
	GOBIN=$(TOOLS) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT)
	mv $(TOOLS)/golangci-lint $@

$(TOOLS)/apidiff-$(APIDIFF):
	GOBIN=$(TOOLS) go install golang.org/x/exp/cmd/apidiff@$(APIDIFF)
	mv $(TOOLS)/apidiff $@
