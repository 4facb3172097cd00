# Copy to .github/workflows/layerproof.yml, and fill in OWNER and COMMIT.
name: layerproof

# Never pull_request_target: this needs no secret, and a fork's pull request must get none.
on: pull_request

permissions:
  contents: read

jobs:
  guards:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: OWNER/layerproof@COMMIT
        with:
          client-version: 2.1.358
