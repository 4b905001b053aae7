# shellcheck shell=bash
# Sourced by quickstart.sh and check.sh: installs what is missing, and builds into build/.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck disable=SC2034 # for the scripts that source this one
build=$root/build
jobs=$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)

packages=(make libbenchmark-dev libsimde-dev libhwloc-dev libxxhash-dev libjansson-dev
    libglib2.0-dev libcsv-dev zlib1g-dev pkg-config)
# GCC 16 and CMake 4.4 often come from outside the distribution. CMake checks their versions.
for program in cmake gcc g++; do
    command -v "$program" >/dev/null || packages+=("$program")
done
command -v gnuplot >/dev/null || packages+=(gnuplot-nox)

install_packages() {
    local package missing=() as_root=()
    if ! command -v apt-get >/dev/null; then
        echo "Without apt, install these yourself if the build stops; Debian calls them: $*" >&2
        echo "Homebrew: brew install cmake google-benchmark simde hwloc xxhash jansson glib pkgconf libcsv gnuplot cmocka" >&2
        return
    fi
    for package; do
        [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Missing packages: ${missing[*]}" >&2
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    if ! "${as_root[@]}" true; then
        echo "Installing them needs root or sudo: apt-get install ${missing[*]}" >&2
        return 1
    fi
    # One broken source must not stop the others from serving.
    "${as_root[@]}" apt-get update -qq >&2 || true
    quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y --no-install-recommends "${missing[@]}"
}

# Shows a command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        echo "$output" >&2
        return 1
    }
}

# build_in FOLDER CMAKE_OPTIONS...
build_in() {
    echo "Building in ${1#"$root"/}" >&2
    quietly cmake -S "$root" -B "$@"
    quietly cmake --build "$1" --parallel "$jobs"
}
