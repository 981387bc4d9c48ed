name: Kindscope
description: Check Kubernetes manifests with the API server's own code, and mark each problem on its line.

inputs:
  command:
    description: '`validate` marks each problem on its line. `plan` writes what the change will do to the job''s summary, and needs `base`.'
    default: validate
  base:
    description: The Git revision to compare with, such as `HEAD^1` in a pull request that is checked out with a `fetch-depth` of 2. `validate` then fails only on new problems.
    default: ""
  paths:
    description: Files and folders to check, one on each line.
    default: .
  flags:
    description: Further flags of the command, one on each line, such as `--release=1.34`. They can also stand in .kindscope.yaml.
    default: --render
  packs:
    description: Packs of CRDs to download and use, separated by spaces. Each is NAME, NAME@VERSION, GIT-URL@REF or `all`.
    default: ""
  fetch:
    description: With `true`, the remote charts and bases that the repository names are downloaded first.
    default: "false"

outputs:
  plan:
    description: The path of the plan as Markdown, which fits in a comment. It is set for `plan`, also when the step fails on a rejected object.
    value: ${{ steps.check.outputs.plan }}

runs:
  using: composite
  steps:
    # A release has a binary, which is unpacked only if its checksum is right. At any other ref, Kindscope is compiled.
    - id: download
      shell: bash
      env:
        RELEASE: ${{ github.server_url }}/${{ github.action_repository }}/releases/download/${{ github.action_ref }}
      run: |
        mkdir -p "$RUNNER_TEMP/kindscope" && cd "$RUNNER_TEMP/kindscope"
        platform=$(echo "$RUNNER_OS-$RUNNER_ARCH" | tr '[:upper:]' '[:lower:]' | sed 's/macos/darwin/; s/x64/amd64/')
        archive="kindscope-$platform.tar.gz"
        curl -fsSL -o "$archive" "$RELEASE/$archive" || exit 0
        if ! curl -fsSL --retry 3 -o checksums.txt "$RELEASE/checksums.txt"; then
          echo "::error::The release's checksums.txt can't be downloaded, so $archive can't be verified."
          exit 1
        fi
        # A name has a * before it if the file was summed in binary mode.
        expected=$(tr -d '\r*' < checksums.txt | awk -v name="$archive" '$2 == name { print $1 }')
        if [ -z "$expected" ]; then
          echo "::error::The release's checksums.txt has no checksum for $archive."
          exit 1
        fi
        # Linux and Git Bash have sha256sum, and macOS has shasum.
        if command -v sha256sum > /dev/null; then sum=(sha256sum); else sum=(shasum -a 256); fi
        actual=$("${sum[@]}" < "$archive" | cut -d ' ' -f 1)
        if [ "$actual" != "$expected" ]; then
          echo "::error::The SHA-256 checksum of $archive is $actual, which isn't the one in the release's checksums.txt."
          exit 1
        fi
        tar -xzf "$archive"
        echo found=true >> "$GITHUB_OUTPUT"
    - if: steps.download.outputs.found != 'true'
      uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        cache: false
    - if: steps.download.outputs.found != 'true'
      shell: bash
      run: CGO_ENABLED=0 go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$RUNNER_TEMP/kindscope/" ./cmd/kindscope
    - id: check
      shell: bash
      env:
        COMMAND: ${{ inputs.command }}
        BASE: ${{ inputs.base }}
        PATHS: ${{ inputs.paths }}
        FLAGS: ${{ inputs.flags }}
        PACKS: ${{ inputs.packs }}
        FETCH: ${{ inputs.fetch }}
      run: |
        if [ "$COMMAND" != validate ] && [ "$COMMAND" != plan ]; then
          echo "::error::The input command takes validate or plan."
          exit 2
        fi
        kindscope="$RUNNER_TEMP/kindscope/kindscope"
        flags=() building=() paths=()
        set -f
        for pack in $PACKS; do
          if [ "$pack" = all ]; then "$kindscope" packs add --all; else "$kindscope" packs add -- "$pack"; fi
          flags+=("--pack=$pack")
        done
        while IFS= read -r line; do [ -z "$line" ] || flags+=("$line"); done <<< "$FLAGS"
        while IFS= read -r line; do [ -z "$line" ] || paths+=("$line"); done <<< "$PATHS"
        [ -z "$BASE" ] || flags+=("--base=$BASE")
        if [ "$FETCH" = true ]; then
          for flag in "${flags[@]}"; do
            case "$flag" in --base=* | --config=* | --no-config | --exclude=* | --var=* | --values=*) building+=("$flag") ;; esac
          done
          "$kindscope" fetch "${building[@]}" -- "${paths[@]}"
        fi
        if [ "$COMMAND" = validate ]; then
          exec "$kindscope" validate -o github "${flags[@]}" -- "${paths[@]}"
        fi
        plan=$(mktemp "$RUNNER_TEMP/kindscope/plan.XXXXXX")
        echo "plan=$plan" >> "$GITHUB_OUTPUT"
        "$kindscope" plan -o markdown "${flags[@]}" -- "${paths[@]}" | tee "$plan" | tee -a "$GITHUB_STEP_SUMMARY"
