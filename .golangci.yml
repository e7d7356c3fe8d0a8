version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocritic
    - lll
    - misspell
    - modernize
    - noctx
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    # The layers of docs/architecture.md. In the mode lax, a longer path under allow overrules a shorter under deny.
    depguard:
      rules:
        base:
          files: ["${config-path}/internal/base/**", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/babizoo/babizoo
              desc: base knows no record, so it imports only base
          allow:
            - github.com/babizoo/babizoo/internal/base/
        data-and-model:
          files:
            - ${config-path}/internal/data/**
            - ${config-path}/adapters/*.go
            - ${config-path}/corpus/**
            - ${config-path}/linearize/**
            - ${config-path}/schemas/**
            - ${config-path}/stats/**
            - ${config-path}/unified/**
            - "!$test"
          list-mode: lax
          deny:
            - pkg: github.com/babizoo/babizoo
              desc: data and the model run no job and know no dataset
          allow: &data-and-below
            - github.com/babizoo/babizoo/adapters$
            - github.com/babizoo/babizoo/corpus
            - github.com/babizoo/babizoo/internal/base/
            - github.com/babizoo/babizoo/internal/data/
            - github.com/babizoo/babizoo/linearize
            - github.com/babizoo/babizoo/schemas
            - github.com/babizoo/babizoo/stats
            - github.com/babizoo/babizoo/unified
        pipeline:
          files: ["${config-path}/pipeline/**", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/babizoo/babizoo/adapters/
              desc: the pipeline is given its adapters
            - pkg: github.com/babizoo/babizoo/mixture
              desc: the pipeline reads a mixture through corpus
        mixture:
          files: ["${config-path}/mixture/**", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/babizoo/babizoo
              desc: it stands beside the pipeline and the adapters, and uses only the layers below
          allow: *data-and-below
        adapterkit:
          files: ["${config-path}/adapters/adapterkit/**", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/babizoo/babizoo
              desc: every adapter builds on it, so it knows no dataset and no job
          allow:
            - github.com/babizoo/babizoo/adapters$
            - github.com/babizoo/babizoo/adapters/internal/rawjson
            - github.com/babizoo/babizoo/internal/base/
            - github.com/babizoo/babizoo/internal/data/
            - github.com/babizoo/babizoo/unified
        adapters:
          files:
            - ${config-path}/adapters/*/**
            - "!${config-path}/adapters/adaptertest/**"
            - "!$test"
          list-mode: lax
          deny:
            - pkg: github.com/babizoo/babizoo/pipeline
              desc: an adapter knows nothing of the pipeline
            - pkg: github.com/babizoo/babizoo/mixture
              desc: an adapter knows nothing of mixtures
        public-api-only:
          files:
            - ${config-path}/adapters/*/**
            - ${config-path}/examples/**
            - "!${config-path}/adapters/adapterkit/**"
            - "!${config-path}/adapters/adaptertest/**"
            - "!${config-path}/adapters/dialogzoo/**" # These two decode records.
            - "!${config-path}/adapters/tasktalk/**"
            - "!$test"
          list-mode: lax
          deny:
            - pkg: github.com/babizoo/babizoo/internal/
              desc: built-in adapters prove that the public API is enough; add what is missing to adapterkit
        app:
          files:
            - $all
            - "!${config-path}/internal/app/**"
            - "!${config-path}/cli/**"
            - "!$test"
          list-mode: lax
          deny:
            - pkg: github.com/babizoo/babizoo/internal/app/
              desc: only the command has these features
        command:
          files: [$all, "!${config-path}/cmd/**", "!${config-path}/examples/**", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/babizoo/babizoo/cli
              desc: only a main package runs the command
        testkit:
          files:
            - $all
            - "!${config-path}/internal/testkit/**"
            - "!${config-path}/adapters/adaptertest/**"
            - "!$test"
          list-mode: lax
          deny:
            - pkg: github.com/babizoo/babizoo/internal/testkit/
              desc: it is for tests
        parquet-libraries:
          files: [$all, "!${config-path}/internal/base/table/**", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/apache/arrow-go
              desc: use internal/base/table
            - pkg: github.com/xitongsys
              desc: use internal/base/table/crosscheck
        cloud-sdks:
          files: [$all, "!${config-path}/internal/base/store/**", "!$test"]
          list-mode: lax
          deny:
            - pkg: cloud.google.com
              desc: use internal/base/store
            - pkg: github.com/aws
              desc: use internal/base/store
            - pkg: gocloud.dev
              desc: use internal/base/store
    errcheck:
      exclude-functions: # clean-ups after reading, which cannot lose data
        - (io.Closer).Close
        - (io.ReadCloser).Close
        - (io/fs.File).Close
        - (*os.File).Close
        - (github.com/babizoo/babizoo/internal/base/store.Reader).Close
        - os.RemoveAll
    lll:
      line-length: 120
      tab-width: 4
    misspell:
      ignore-rules:
        - cononical # DialogZoo's spelling
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
