name: Kindscope
description: Check Kubernetes manifests with the API server's own code, and mark each problem on its line.

inputs:
  paths:
    description: Files and folders to check, one on each line.
    default: .
  flags:
    description: Further flags of `kindscope validate`, one on each line, such as `--release=1.34`. They can also stand in .kindscope.yaml.
    default: --render
  packs:
    description: Packs of CRDs to download and use, separated by spaces. Each is NAME, NAME@VERSION, GIT-URL@REF or `all`.
    default: ""

runs:
  using: composite
  steps:
    # A release has a binary. At any other ref, Kindscope is compiled.
    - id: download
      shell: bash
      env:
        RELEASE: ${{ github.server_url }}/${{ github.action_repository }}/releases/download/${{ github.action_ref }}
      run: |
        mkdir -p "$RUNNER_TEMP/kindscope" && cd "$RUNNER_TEMP/kindscope"
        platform=$(echo "$RUNNER_OS-$RUNNER_ARCH" | tr '[:upper:]' '[:lower:]' | sed 's/macos/darwin/; s/x64/amd64/')
        if curl -fsSL -o binary.tar.gz "$RELEASE/kindscope-$platform.tar.gz"; then
          tar -xzf binary.tar.gz
          echo found=true >> "$GITHUB_OUTPUT"
        fi
    - if: steps.download.outputs.found != 'true'
      uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        cache: false
    - if: steps.download.outputs.found != 'true'
      shell: bash
      run: CGO_ENABLED=0 go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$RUNNER_TEMP/kindscope/" ./cmd/kindscope
    - shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        FLAGS: ${{ inputs.flags }}
        PACKS: ${{ inputs.packs }}
      run: |
        kindscope="$RUNNER_TEMP/kindscope/kindscope"
        arguments=()
        set -f
        for pack in $PACKS; do
          if [ "$pack" = all ]; then "$kindscope" packs add --all; else "$kindscope" packs add -- "$pack"; fi
          arguments+=("--pack=$pack")
        done
        while IFS= read -r line; do [ -z "$line" ] || arguments+=("$line"); done <<< "$FLAGS"$'\n--\n'"$PATHS"
        "$kindscope" validate -o github "${arguments[@]}"
