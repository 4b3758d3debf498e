version: "2"
linters:
  enable: [errorlint, funlen, gocognit, gocyclo, lll, misspell, nestif, unconvert, unparam]
  settings:
    lll:
      line-length: 120
      tab-width: 4
    funlen:
      lines: 60
      statements: 40
    gocognit:
      min-complexity: 15
    gocyclo:
      min-complexity: 15
  exclusions:
    # Errors in printing and closing show in the buffered writer's Flush, or do not matter.
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
