# A whole audit on four runners. Copy to .github/workflows, and fill in OWNER and COMMIT.
name: layerproof in shards

on: workflow_dispatch

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        part: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
        with: {path: project, persist-credentials: false}
      - uses: actions/checkout@v4
        with: {repository: OWNER/layerproof, ref: COMMIT, path: layerproof}
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0 && layerproof/scripts/setup
      - name: Audit one part
        env:
          PART: ${{ matrix.part }}
        # A shard's own status speaks of its part alone. The merge gives the audit's.
        run: >
          layerproof/build/layerproof audit --json --project project --project-only
          --client "$(layerproof/scripts/install-client)" --shard "$PART/4" >"$PART.json" || true
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.part }}
          path: ${{ matrix.part }}.json

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with: {repository: OWNER/layerproof, ref: COMMIT}
      - uses: actions/download-artifact@v4
        with: {path: shards, merge-multiple: true}
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0 && scripts/setup
      - run: build/layerproof report shards/*.json --out evidence
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with: {name: evidence, path: evidence}
