version: "2"
run:
  timeout: 30m
linters:
  default: standard
  enable: [bodyclose, errorlint, misspell, nilerr, unconvert]
  exclusions:
    presets: [std-error-handling]
  settings:
    staticcheck:
      # Errors are shown to users as sentences.
      checks: [all, -ST1000, -ST1003, -ST1005, -ST1016, -ST1020, -ST1021, -ST1022]
formatters:
  enable: [gofmt]
