version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - gocritic
    - misspell
    - modernize
    - noctx
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    errcheck:
      exclude-functions: # clean-ups after reading, which cannot lose data
        - (io.Closer).Close
        - (io.ReadCloser).Close
        - (*os.File).Close
        - (github.com/babizoo/babizoo/internal/base/store.Reader).Close
        - os.RemoveAll
    misspell:
      ignore-rules:
        - cononical # DialogZoo's spelling
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
