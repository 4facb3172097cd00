name: layerproof
description: Fail when a change weakens Claude Code's guards, or makes them block harmless work.

inputs:
  base:
    description: The revision to compare with. The checkout must have it.
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
  project:
    description: The project's folder.
    default: .
  managed:
    description: A folder that holds the organisation's managed-settings.json.
    default: ""
  policy:
    description: The organisation's policy file, which the repository's can only tighten.
    default: ""
  client-version:
    description: The exact version of Claude Code to measure with.
    default: 2.1.358
  level:
    description: quick, standard or deep.
    default: standard

runs:
  using: composite
  steps:
    - name: Let bubblewrap make user namespaces
      shell: bash
      # A hosted runner is thrown away after the job. Any other machine's policy is its owner's.
      if: runner.environment == 'github-hosted'
      run: |
        if grep -qsx 1 /proc/sys/kernel/apparmor_restrict_unprivileged_userns; then
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
        fi

    - name: Build layerproof
      shell: bash
      working-directory: ${{ github.action_path }}
      run: scripts/setup

    - name: Compare the guards
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        PROJECT: ${{ inputs.project }}
        MANAGED: ${{ inputs.managed }}
        POLICY: ${{ inputs.policy }}
        CLIENT_VERSION: ${{ inputs.client-version }}
        LEVEL: ${{ inputs.level }}
      run: |
        # The output quotes the pull request, and the runner must not take any of it for a command.
        token=$(cat /proc/sys/kernel/random/uuid)
        echo "::stop-commands::$token"
        trap 'echo "::$token::"' EXIT
        SUMMARY=$GITHUB_STEP_SUMMARY "$GITHUB_ACTION_PATH/examples/ci/check"
