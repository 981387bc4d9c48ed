# Publishes the site, a binary for each platform and the VS Code extension when a tag such as v1.2.0 is pushed.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: make release VERSION="$GITHUB_REF_NAME"
      - run: gh release create "$GITHUB_REF_NAME" --generate-notes dist/release/*
        env:
          GH_TOKEN: ${{ github.token }}
