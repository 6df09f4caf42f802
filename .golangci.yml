version: "2"
linters:
  enable: [bodyclose, errorlint, misspell, nilerr, revive, rowserrcheck, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
