#!/bin/sh
# Installs what a purpose needs and is still missing: setup.sh demo|test|lint|bench|embeddings|fuzz|arm64|replay
# System packages come from apt. Everything else goes into the git-ignored folder $DEPS.
set -eu
cd "$(dirname "$0")/.."
DEPS=${DEPS:-.deps}
purpose=$1

packages="gcc make libc6-dev python3-dev python3-venv libexpat1-dev libyaml-dev zlib1g-dev tzdata"
case $purpose in
test) packages="$packages libcmocka-dev libpcre2-8-0 libseccomp2 bubblewrap procps git" ;;
lint) packages="$packages libcmocka-dev clang-format clang-tidy" ;;
bench) packages="$packages libpcre2-8-0 pypy3 valgrind" ;;
arm64) packages="$packages qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross" ;;
replay) packages="$packages libpython$(/usr/bin/python3 -V | grep -o '3\.[0-9]*' | head -1)-testsuite" ;;
fuzz) packages="$packages clang libclang-rt-dev" ;;
esac

if command -v dpkg-query >/dev/null; then
    missing=
    for package in $packages; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q ' installed$' ||
            missing="$missing $package"
    done
    if [ -n "$missing" ]; then
        as_root=
        [ "$(id -u)" = 0 ] || as_root=sudo
        $as_root apt-get update -qq
        # shellcheck disable=SC2086
        $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $missing
    fi
fi

case $purpose in fuzz | arm64 | replay) exit 0 ;; esac

[ -x "$DEPS/venv/bin/pip" ] || "${PYTHON:-$(scripts/default-python.sh)}" -m venv "$DEPS/venv"

# A copy of the requirements marks them installed, so that a second run needs no network.
installed=$DEPS/venv/$purpose.installed
if ! cat scripts/requirements/*.txt | cmp -s - "$installed"; then
    "$DEPS/venv/bin/pip" install --quiet -r "scripts/requirements/$purpose.txt"
    cat scripts/requirements/*.txt >"$installed"
fi

if [ "$purpose" = test ]; then
    CHUDF_DEPS=$DEPS "$DEPS/venv/bin/python" scripts/engine.py install
fi
