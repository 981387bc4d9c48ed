# Proposes, in a pull request, the versions that the projects have tagged since they were locked.
# In the repository's settings, allow GitHub Actions to create pull requests.
name: New versions of packs

on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: write
  pull-requests: write

concurrency:
  group: packs

jobs:
  propose:
    runs-on: ubuntu-latest
    env:
      GITHUB_TOKEN: ${{ github.token }}
      CGO_ENABLED: "0"
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: go run ./internal/dev/lockpacks -propose | tee "$RUNNER_TEMP/proposal.md"
        shell: bash
      - run: |
          git diff --quiet -- samples/packs/projects && exit 0
          git switch --create new-pack-versions
          git -c user.name=github-actions -c user.email=github-actions@users.noreply.github.com commit --message "Lock new versions of packs" -- samples/packs
          git push --force origin new-pack-versions
          if [ -n "$(gh pr list --head new-pack-versions --json number --jq '.[].number')" ]; then
            gh pr edit new-pack-versions --body-file "$RUNNER_TEMP/proposal.md"
          else
            gh pr create --head new-pack-versions --title "Lock new versions of packs" --body-file "$RUNNER_TEMP/proposal.md"
          fi
