#!/bin/sh
# Builds for arm64 and tests under qemu-user: arm64.sh BUILD DEPS [PYTEST ARGUMENT...]
# It needs Debian, whose archive has both architectures and the same Python for each.
set -eu
cd "$(dirname "$0")/.."
build=$(realpath -m "$1")
deps=$(realpath "$2")
shift 2
root=$deps/arm64
version=$(/usr/bin/python3 -c 'import sys; print("%d.%d" % sys.version_info[:2])')

# apt gets a state of its own, so the machine's own packages stay as they are.
if [ ! -d "$root" ]; then
    state=$(mktemp -d)
    trap 'rm -rf "$state"' EXIT
    mkdir -p "$state/lists/partial" "$state/archives/partial"
    : >"$state/status"
    foreign_apt() {
        apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User= \
            -o Dir::State="$state" -o Dir::State::status="$state/status" -o Dir::Cache="$state" \
            -o Debug::NoLocking=1 "$@"
    }
    foreign_apt update
    foreign_apt install --download-only --no-install-recommends -y "python$version" \
        "libpython$version-dev" libyaml-dev libcmocka-dev libpcre2-8-0
    rm -rf "$root.partial"
    for package in "$state"/archives/*.deb; do
        dpkg-deb -x "$package" "$root.partial"
    done
    [ -e "$root.partial/lib" ] || ln -s usr/lib "$root.partial/lib"
    find "$root.partial" -type l -lname '/*' | while read -r link; do
        ln -sfnr "$root.partial$(readlink "$link")" "$link"
    done
    /usr/bin/python3 -m compileall -qq -x /test/ "$root.partial/usr/lib/python$version"
    mv "$root.partial" "$root"
fi

export QEMU_LD_PREFIX="$root"
export CC="aarch64-linux-gnu-gcc --sysroot=$root"
archive=$root/usr/lib/python$version/config-$version-aarch64-linux-gnu/libpython$version.a
make -j2 BUILD="$build" CC="$CC" PYTHON=/usr/bin/python3 LINK=shared EMULATOR=qemu-aarch64 \
    PYTHON_CFLAGS="-isystem $root/usr/include/python$version -DCHUDF_PYTHON='\"$root/usr/bin/python$version\"'" \
    PYTHON_LDFLAGS="-no-pie -Wl,--whole-archive $archive -Wl,--no-whole-archive -lz" \
    all unit-tests

mkdir -p "$build/emulated"
# qemu itself uses PCRE2, so a test's LD_LIBRARY_PATH must reach only the guest.
cat >"$build/emulated/chudf" <<END
#!/bin/sh
exec env -u LD_LIBRARY_PATH qemu-aarch64 -E "LD_LIBRARY_PATH=\${LD_LIBRARY_PATH-}" "$build/chudf" "\$@"
END
chmod +x "$build/emulated/chudf"
CHUDF_BUILD=$build/emulated CHUDF_DEPS=$deps "$deps/venv/bin/pytest" -m 'not long' "$@"
