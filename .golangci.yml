version: "2"
linters:
  default: standard
  enable: [errorlint, misspell, nolintlint, unconvert, unparam, usetesting]
  settings:
    misspell:
      locale: UK
      mode: restricted
      ignore-rules: [serialized] # as MPI spells it
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
  exclusions:
    generated: strict
formatters:
  enable: [gofmt]
