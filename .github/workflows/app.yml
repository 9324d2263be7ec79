# Builds the double-click app. The Windows and macOS jobs are untested: nobody has run this workflow yet.
name: app

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: windows-latest
            program: dist/linviz/linviz.exe
            pack: 7z a ../linviz-windows.zip linviz
          - os: macos-latest
            program: dist/linviz.app/Contents/MacOS/linviz
            pack: ditto -c -k --keepParent linviz.app ../linviz-macos.zip
          - os: ubuntu-22.04 # an app runs on the glibc that built it, and on later ones
            program: dist/linviz/linviz
            display: xvfb-run
            pack: tar czf ../linviz-linux.tar.gz linviz
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: python -m pip install ".[app]"
      - if: runner.os == 'Linux'
        name: Install the libraries that Qt needs
        run: |
          read -ra packages < <(python -c "from linviz.system import missing_packages; print(*missing_packages(True))")
          sudo apt-get update
          sudo apt-get install -y xvfb "${packages[@]}"
      - run: python resources/packaging/build.py
      - run: ${{ matrix.display }} python resources/packaging/try_app.py ${{ matrix.program }}
      - name: Pack it, which keeps links and permissions
        run: ${{ matrix.pack }}
        working-directory: dist
      - uses: actions/upload-artifact@v4
        with:
          name: linviz-${{ runner.os }}
          path: linviz-*
