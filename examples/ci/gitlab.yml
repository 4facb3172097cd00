# Add to .gitlab-ci.yml, and fill in the two LAYERPROOF variables. It needs no secret.
# The runner must let a container make user namespaces: see docs/ci.md.
layerproof:
  image: debian:12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
    LAYERPROOF_URL: https://example.com/layerproof.git
    LAYERPROOF_COMMIT: COMMIT
    CLIENT_VERSION: 2.1.358
    MANAGED: "" # A folder that holds the organisation's managed-settings.json.
    POLICY: "" # The organisation's policy file.
  script:
    - apt-get update -qq && apt-get install -qq -y --no-install-recommends ca-certificates git
    - git clone --quiet "$LAYERPROOF_URL" /opt/layerproof
    - git -C /opt/layerproof checkout --quiet "$LAYERPROOF_COMMIT"
    - /opt/layerproof/scripts/setup
    - BASE=$CI_MERGE_REQUEST_DIFF_BASE_SHA SUMMARY=/tmp/layerproof.md /opt/layerproof/examples/ci/check
  after_script:
    # The merge request could have made a link of that name.
    - cp --remove-destination /tmp/layerproof.md layerproof.md
  artifacts:
    when: always
    expose_as: layerproof
    paths: [layerproof.md]
