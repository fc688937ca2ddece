# Save as .github/workflows/adapters.yml in the repository that holds site_adapters/ and fixtures/.
# requirements.txt names crawl, pinned to a version or a commit.
name: Adapters

on:
  push:
  pull_request:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  fixtures:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
          cache: pip
      - run: pip install -r requirements.txt
      - name: Install Chromium, if a fixture replays through it
        run: if grep -qs '^ "browser"' fixtures/*/fixture.json; then crawl setup; fi
      - run: crawl test --junit results/fixtures.xml
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: fixtures
          path: results/

  drift:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
          cache: pip
      - run: pip install -r requirements.txt
      - run: crawl setup
      - run: crawl test --live --max-rate 2 --junit results/drift.xml
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: drift
          path: results/
