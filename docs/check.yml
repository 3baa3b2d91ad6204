# Copy to .github/workflows/. Set the repository variable GHOST_ES to what pip should install: a git URL or a path.
name: Rejected ideas
on: pull_request
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/cache@v5
        with:
          path: ~/.cache/ghost-es
          key: ghost-es-model
      - run: pip install "$GHOST_ES"
        env:
          GHOST_ES: ${{ vars.GHOST_ES }}
      - run: ghost-es check --docs docs --git "$BASE..$HEAD" --format github
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
          HEAD: ${{ github.event.pull_request.head.sha }}
