export CGO_ENABLED := 0

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
BIN_DIR = $(or $(shell go env GOBIN),$(firstword $(subst :, ,$(shell go env GOPATH)))/bin)
WASM_PACKAGES = ./app/... ./wasm/ui ./wasm/engine ./wasm/internal/...

.PHONY: run dist assets install test test-go test-browser lint bench conformance

run: dist
	dist/kindscope serve

web/node_modules: web/package-lock.json
	cd web && npm ci --no-audit --no-fund
	touch $@

assets: web/node_modules
	go run ./internal/tools/assets

dist: assets
	go build -ldflags "-s -w -X main.version=$(VERSION)" -o dist/kindscope ./cmd/kindscope
	rm -rf dist/site
	dist/kindscope site dist/site

install: dist
	mkdir -p "$(BIN_DIR)"
	install -m 755 dist/kindscope "$(BIN_DIR)/kindscope"

test: test-go test-browser

test-go:
	go test ./...

test-browser: dist
	cd web && npm test

lint: web/node_modules
	golangci-lint run
	go vet ./...
	GOOS=js GOARCH=wasm go vet $(WASM_PACKAGES)
	GOOS=js GOARCH=wasm golangci-lint run $(WASM_PACKAGES)
	cd web && npm run lint && npm run typecheck

# KUBECONFORM, when set, names the peer's binary, and FULL_DUMP a large dump for the page's memory.
bench: dist
	go run ./internal/tools/bench
	cd web && npm run --silent bench

conformance:
	@test -n "$(CONFORMANCE_KUBECONFIG)" || { echo "Set CONFORMANCE_KUBECONFIG to the kubeconfig of a throw-away API server." >&2; exit 2; }
	go test -count=1 -timeout 60m -v ./internal/conformance
