# Tools are pinned here, and fetched into .tools/ on first use.
TOOLS := $(CURDIR)/.tools
GOLANGCI_LINT := $(TOOLS)/golangci-lint-v2.15.0

.PHONY: build test lint golden bench

build:
	go build -o bin/specialize ./cmd/specialize

test:
	go test ./...

golden:
	go test ./functions -run TestGolden -update

# ONLY picks suites by a regular expression. NEPHIO is a folder of Nephio's prebuilt functions, to measure beside ours.
bench: build
	go build -o bin/ ./internal/bench ./internal/bench/floor
	bin/bench -only '$(ONLY)' -nephio '$(NEPHIO)'

lint: $(GOLANGCI_LINT)
	go vet ./...
	$(GOLANGCI_LINT) run ./...

$(GOLANGCI_LINT):
	GOBIN=$(TOOLS) GOWORK=off go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
	mv $(TOOLS)/golangci-lint $@
