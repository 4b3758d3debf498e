version: "2"
linters:
  enable: [errorlint, misspell, unconvert, unparam]
  exclusions:
    # Errors in printing and closing show in the buffered writer's Flush, or do not matter.
    presets: [std-error-handling]
