name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  ci:
    uses: ./.github/workflows/ci.yml

  build:
    strategy:
      matrix:
        include:
          - {runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu}
          - {runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Build a static binary, and try its wheel
        run: |
          .ci/wheel --release
          install -D "target/$TARGET/release/bareme" dist/bareme/bareme
          cp target/wheels/*.whl dist/
      - name: Check that the tag names this version
        run: test "$(dist/bareme/bareme --version)" = "bareme ${GITHUB_REF_NAME#v}"
      - name: Grade on an older C library
        run: |
          for assignment in cm1 devine; do
            docker run --rm --volume "$PWD:/work:ro" buildpack-deps:bullseye \
              /work/dist/bareme/bareme check "$assignment" "/work/reference/$assignment"
          done
      - name: Pack it with its manual and completions
        working-directory: dist
        run: |
          cp ../LICENSE ../README.md bareme/
          bareme/bareme man --lang en --out bareme/man
          mkdir bareme/completions
          for shell in bash zsh fish; do
            bareme/bareme completions "$shell" --lang en >"bareme/completions/bareme.$shell"
          done
          tar -czf "bareme-$TARGET.tar.gz" bareme
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: |
            dist/*.tar.gz
            dist/*.whl

  publish:
    needs: [ci, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- *.tar.gz *.whl >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes -- *.tar.gz *.whl SHA256SUMS
