#!/bin/sh
# Installs whatever is missing for one job, and does nothing if all is there.
#
#   tools/setup.sh build     a C compiler, make and Python
#   tools/setup.sh test      Check, pytest, Z3, SPIRV-Tools, glslang, glslc, lavapipe, the validation
#                            layer, SPIRV-Cross, wgpu, and the compilers and build systems that the
#                            installed copy is tried with
#   tools/setup.sh lint      clang-format, clang-tidy, ruff and mypy
#   tools/setup.sh windows   mingw-w64
#   tools/setup.sh wine      Wine
#   tools/setup.sh cross     compilers for aarch64 and s390x, and qemu-user
#
# Packages from conda-forge go under .tools/. A prefix named by $REF or $WGPU is used as it is.
set -eu

tools=$(cd "$(dirname "$0")/.." && pwd)/.tools
conda=$(command -v micromamba || command -v conda || true)

fail() {
    echo "setup: $*" >&2
    exit 1
}

apt_install() {
    command -v apt-get >/dev/null || fail "install these, or your system's equivalents: $*"
    missing=
    for package; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    echo "setup: installing from apt:$missing"
    sudo=$([ "$(id -u)" = 0 ] || echo sudo)
    $sudo apt-get update -qq
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing
}

# The package list is recorded last, so an interrupted install or a changed pin starts afresh.
conda_install() {
    prefix=$tools/$1
    shift
    [ "$(cat "$prefix/.packages" 2>/dev/null)" != "$*" ] || return 0
    [ -n "$conda" ] || fail "micromamba or conda must be on PATH to install: $*"
    echo "setup: installing from conda-forge: $*"
    rm -rf "$prefix"
    "$conda" create --quiet --yes --prefix "$prefix" --override-channels -c conda-forge "$@"
    echo "$*" >"$prefix/.packages"
}

setup_build() {
    { command -v cc && command -v make && command -v python3; } >/dev/null ||
        apt_install gcc libc6-dev make python3
}

setup_test() {
    { pkg-config --exists check && /usr/bin/python3 -c 'import jsonschema, pytest, xdist, z3'; } 2>/dev/null ||
        apt_install pkg-config check python3-pytest python3-pytest-xdist python3-jsonschema python3-z3
    for tool in cmake meson ninja clang git groff; do
        command -v $tool >/dev/null && [ -d /usr/share/i18n/locales ] ||
            apt_install cmake meson ninja-build clang git groff-base locales
    done
    command -v c++ >/dev/null || apt_install g++
    if [ "${REF:-$tools/ref}" != "$tools/ref" ]; then
        [ -d "$REF" ] || fail "\$REF names $REF, which is not a folder"
    elif [ -n "$conda" ] || [ -f "$tools/ref/.packages" ]; then
        conda_install ref spirv-tools=2026.4 glslang=16.6.0 shaderc=2026.3 mesa-lavapipe=26.2.3 \
            libvulkan-loader=1.4.341.0 libvulkan-headers=1.4.341.0 vulkan-validation-layers=1.4.341.0
    else
        apt_install spirv-tools glslang-tools mesa-vulkan-drivers libvulkan-dev vulkan-validationlayers
    fi
    command -v spirv-cross >/dev/null || apt_install spirv-cross
    [ -n "${WGPU:-}" ] || [ -z "$conda" ] || conda_install wgpu wgpu-py=0.31.0 wgpu-native=27.0.4.0
}

setup_lint() {
    { command -v clang-format && command -v clang-tidy; } >/dev/null ||
        apt_install clang-format clang-tidy
    { command -v ruff && command -v mypy; } >/dev/null || conda_install lint ruff=0.16.9 mypy=2.3.0
}

setup_windows() {
    command -v x86_64-w64-mingw32-gcc >/dev/null || apt_install gcc-mingw-w64-x86-64-win32
}

setup_wine() {
    command -v wine >/dev/null || apt_install wine wine64
}

setup_cross() {
    apt_install qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross \
        gcc-s390x-linux-gnu libc6-dev-s390x-cross
}

case ${1:-} in
build | test | lint | windows | wine | cross) "setup_$1" ;;
*) fail "usage: tools/setup.sh build|test|lint|windows|wine|cross" ;;
esac
