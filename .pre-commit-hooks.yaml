# Both only warn, so `verbose` is what shows their output. Name your own documents in `args`.
- id: ghost-es-message
  name: rejected ideas in the commit message
  entry: ghost-es check --files
  args: [--docs, docs]
  language: python
  stages: [commit-msg]
  verbose: true

- id: ghost-es-plans
  name: rejected ideas in plans and design documents
  entry: ghost-es check --files
  args: [--docs, docs]
  language: python
  files: (?i)\.(md|markdown|mdx|rst|adoc)$
  exclude: (^|/)(ghost--[^/]*|digests/.*|CHANGELOG[^/]*)$
  stages: [pre-commit]
  require_serial: true
  verbose: true
