export CGO_ENABLED := 0

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
BIN_DIR = $(or $(shell go env GOBIN),$(firstword $(subst :, ,$(shell go env GOPATH)))/bin)
WASM_PACKAGES = ./app/... ./wasm/page ./wasm/builders ./wasm/internal/...

PLATFORMS = linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64
# VS Code takes only a version of three numbers.
EXTENSION_VERSION = $(or $(shell echo '$(VERSION)' | sed -En 's/^v([0-9]+\.[0-9]+\.[0-9]+).*/\1/p'),0.0.0)
LDFLAGS = -s -w -X main.version=$(VERSION)

.PHONY: run release extension dist assets install test test-go test-browser test-firefox lint bench screenshots conformance

run: web/node_modules
	@echo "Compiling the builder (about a minute the first time)"
	go run ./internal/dev/assets -serve $(if $(LISTEN),-listen $(LISTEN))

web/node_modules: web/package-lock.json
	@echo "Installing the scripts' packages (some seconds)"
	cd web && npm ci --no-audit --no-fund
	touch $@

assets: web/node_modules
	@echo "Compiling the builder (about a minute the first time)"
	go run ./internal/dev/assets $(if $(QUICK),-quick)

dist: assets
	@echo "Compiling the command (about 4 minutes the first time)"
	go build -ldflags "$(LDFLAGS)" -o dist/kindscope ./cmd/kindscope
	rm -rf dist/site
	dist/kindscope site dist/site

# Each platform compiles Kubernetes anew, in about 4 minutes.
release: dist extension
	rm -rf dist/release && mkdir dist/release
	cp dist/kindscope.vsix dist/release
	tar -czf dist/release/kindscope-site.tar.gz -C dist site
	set -e; for platform in $(PLATFORMS); do \
		GOOS=$${platform%-*} GOARCH=$${platform#*-} go build -ldflags "$(LDFLAGS)" -o dist/$$platform/ ./cmd/kindscope; \
		cp NOTICE dist/site/notices.txt dist/$$platform; \
		tar -czf dist/release/kindscope-$$platform.tar.gz -C dist/$$platform .; \
	done
	cd dist/release && shasum -a 256 *.tar.gz *.vsix > checksums.txt

editors/vscode/node_modules: editors/vscode/package-lock.json
	cd editors/vscode && npm ci --no-audit --no-fund --ignore-scripts
	touch $@

extension: editors/vscode/node_modules
	mkdir -p dist
	cd editors/vscode && npm run --silent build && npx vsce package $(EXTENSION_VERSION) --no-update-package-json --no-git-tag-version \
		--no-dependencies --skip-license --out ../../dist/kindscope.vsix

install: dist
	mkdir -p "$(BIN_DIR)"
	install -m 755 dist/kindscope "$(BIN_DIR)/kindscope"

# The browser tests leave a core idle, so the Go tests run beside them. The site is built first, since Go embeds it.
test: dist
	$(MAKE) -j2 --assume-old=dist test-go test-browser

test-go:
	nice go test ./...

test-browser: dist
	cd web && npm test

test-firefox: dist
	cd web && npm run test:firefox

lint: web/node_modules editors/vscode/node_modules
	golangci-lint run
	go vet ./...
	go run ./internal/dev/crossvet $(filter-out $(shell go env GOOS),linux darwin windows)
	GOOS=js GOARCH=wasm go vet $(WASM_PACKAGES)
	GOOS=js GOARCH=wasm golangci-lint run $(WASM_PACKAGES)
	cd web && npm run lint && npm run typecheck
	cd editors/vscode && npm run lint && npm run typecheck

# docs/performance.md names the variables that some of the figures need.
bench: dist
	go run ./internal/dev/bench
	cd web && npm run --silent bench

screenshots: dist
	cd web && node --import tsx test/screenshots.ts

conformance:
	@test -n "$(CONFORMANCE_KUBECONFIG)" || { echo "Set CONFORMANCE_KUBECONFIG to the kubeconfig of a throw-away API server." >&2; exit 2; }
	go test -count=1 -timeout 60m -v ./internal/dev/conformance
