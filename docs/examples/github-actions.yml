# Bakes a project's recipes on four runners, then merges their folders into one artifact. A
# second artifact is a page that plays them all.
#
# Copy it to .github/workflows/. Set the repository variable FLIPBAKE_GIT to the URL of flipbake's
# source, and FLIPBAKE_REV to a commit of it: the same version gives the same bytes.
name: Bake flipbooks

on:
  push:
  workflow_dispatch:

permissions:
  contents: read

env:
  FLIPBAKE_GIT: ${{ vars.FLIPBAKE_GIT }}
  FLIPBAKE_REV: ${{ vars.FLIPBAKE_REV }}

jobs:
  bake:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
    steps:
      - uses: actions/checkout@v5
        with:
          lfs: true

      - id: binary
        uses: actions/cache@v4
        with:
          path: ~/.cargo/bin/flipbake
          key: flipbake-${{ runner.os }}-${{ runner.arch }}-${{ vars.FLIPBAKE_REV }}

      - if: steps.binary.outputs.cache-hit != 'true'
        run: cargo install --locked --git "$FLIPBAKE_GIT" --rev "$FLIPBAKE_REV" flipbake

      - run: flipbake bake recipes --shard "$SHARD" --out "$RUNNER_TEMP/shard"

      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/shard
          # The records are in .flipbake/.
          include-hidden-files: true

  merge:
    needs: bake
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: shard-*
          merge-multiple: true
          path: out

      - uses: actions/upload-artifact@v4
        with:
          name: flipbooks
          path: out
          include-hidden-files: true

      - id: binary
        uses: actions/cache@v4
        with:
          path: ~/.cargo/bin/flipbake
          key: flipbake-${{ runner.os }}-${{ runner.arch }}-${{ vars.FLIPBAKE_REV }}

      - if: steps.binary.outputs.cache-hit != 'true'
        run: cargo install --locked --git "$FLIPBAKE_GIT" --rev "$FLIPBAKE_REV" flipbake

      # If the repository holds its outputs, check it out too, and add `--against` with that folder.
      - run: flipbake review out --to review.html

      - uses: actions/upload-artifact@v4
        with:
          name: review
          path: review.html
