# Tools are pinned here, and fetched into .tools/ on first use.
TOOLS := $(CURDIR)/.tools
GOLANGCI_LINT := $(TOOLS)/golangci-lint-v2.15.0
E2E_TOOLS := $(TOOLS)/etcd-3.4.16 $(TOOLS)/kubernetes-1.21.2 $(TOOLS)/kubernetes-1.34.3 $(TOOLS)/kustomize-5.8.1

.PHONY: demo build test e2e e2e-tools lint generate golden fuzz bench

build:
	go build -o bin/specialize ./cmd/specialize

demo: build
	bin/specialize fleet examples/fleet -o out/fleet

test:
	go test ./...

# The test cache cannot see the binary that these tests build, hence -count. ONLY picks tests by a regular expression.
e2e: e2e-tools
	go test -count=1 -run '$(ONLY)' ./e2e/...

e2e-tools: $(E2E_TOOLS)

# Runs each fuzz target for FUZZTIME; `make test` runs only their seeds. ONLY picks targets by a regular expression.
FUZZTIME ?= 2m
fuzz:
	@set -e; for file in $$(grep -rl --include='*_test.go' '^func Fuzz' cmd functions internal lib); do \
		for target in $$(sed -n 's/^func \(Fuzz[A-Za-z0-9_]*\).*/\1/p' $$file | grep -E -e '$(ONLY)'); do \
			echo "$$target"; go test ./$$(dirname $$file) -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) $(FUZZFLAGS); \
		done; \
	done

# Rewrites deploy/ and docs/reference/ from the declared functions. `make test` fails while they are behind.
generate:
	go run ./internal/generate

golden:
	go test ./functions -run TestGolden -update

# ONLY picks suites by a regular expression. NEPHIO is a folder of Nephio's prebuilt functions, to measure beside ours.
bench: build
	go build -o bin/ ./internal/bench ./internal/bench/floor
	bin/bench -only '$(ONLY)' -nephio '$(NEPHIO)'

lint: $(GOLANGCI_LINT)
	go vet ./... ./e2e/...
	$(GOLANGCI_LINT) run ./... ./e2e/...

$(GOLANGCI_LINT):
	GOBIN=$(TOOLS) GOWORK=off go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
	mv $(TOOLS)/golangci-lint $@

# $(call conda,PACKAGES) installs conda-forge's packages in the target's folder, and leaves none if that fails.
define conda
@command -v micromamba >/dev/null || { echo "micromamba is not on PATH; install it, and run make again" >&2; exit 1; }
micromamba create --quiet --yes --prefix $@ --override-channels --channel conda-forge $(1) || { rm -rf $@; exit 1; }
endef

$(TOOLS)/etcd-%:
	$(call conda,etcd=$*)

$(TOOLS)/kubernetes-%:
	$(call conda,kubernetes-server=$* kubernetes-client=$*)

$(TOOLS)/kustomize-%:
	$(call conda,kustomize=$*)
