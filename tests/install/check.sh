#!/usr/bin/env bash
# Installs the committed tree, deletes its build, and uses the result in every documented way.
root=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tests/command/common.sh
. "$root/tests/command/common.sh"
export CMAKE_BUILD_PARALLEL_LEVEL
CMAKE_BUILD_PARALLEL_LEVEL=$(nproc)

git clone -q "$root" source
build=source/build
cmake -S source -B $build -DBLOCKBLOOM_PEERS=OFF -DBLOCKBLOOM_STRICT=ON >/dev/null
cmake --build $build >/dev/null
cmake --install $build --prefix "$PWD/prefix" >/dev/null
cpack --config $build/CPackConfig.cmake >/dev/null

for dependency in XXHASH:libxxhash-dev HWLOC:libhwloc-dev; do
    if cmake $build "-D${dependency%:*}_INCLUDE_DIR=" >missing.txt 2>&1; then
        die "the build went on without ${dependency%:*}"
    fi
    has "${dependency#*:}" missing.txt
    cmake $build "-U${dependency%:*}_INCLUDE_DIR" >/dev/null
done
rm -rf source _CPack_Packages

dpkg-deb --field blockbloom_*.deb Depends >depends.txt
for package in libbenchmark libhwloc libjansson libglib libcsv gnuplot; do
    has "$package" depends.txt
done
dpkg-deb --contents blockbloom_*.deb >contents.txt
has usr/bin/blockbloom contents.txt

PATH=$PWD/prefix/bin:$PATH
tiny --layouts all
blockbloom report run.json >/dev/null
has "</svg>" blockbloom-report/index.html
blockbloom pick --count 10k --json >pick.json 2>/dev/null
has '"recommendation"' pick.json
seq 1000 | blockbloom build --out seq.bb - 2>/dev/null
same "$(echo 7 | blockbloom query seq.bb)" 7
MANWIDTH=200 man --warnings -M prefix/share/man blockbloom >manual.txt 2>warnings.txt
has "--miss-cost" manual.txt
has "-v, --invert" manual.txt
same "$(cat warnings.txt)" ""

expected=$'apple 1, pear 0\n2 of 4 may be present'
cp -r "$root/tests/install/consumer" "$root"/examples/{*.c,make,parquet} .
cp first.c consumer

cmake -S consumer -B found -DCMAKE_PREFIX_PATH="$PWD/prefix" >/dev/null
cmake -S consumer -B fetched -DFROM_GIT="file://$root" -DCOMMIT="$(git -C "$root" rev-parse HEAD)" \
    >/dev/null
for folder in found fetched; do
    cmake --build "$folder" >/dev/null
    same "$("$folder/first")" "$expected"
    same "$("$folder/first_shared")" "$expected"
done
lacks CMAKE_CXX_COMPILER: fetched/CMakeCache.txt
lacks HWLOC fetched/CMakeCache.txt
lacks benchmark_DIR fetched/CMakeCache.txt

libraries=$(dirname "$(find prefix -name libblockbloom.so)")
read -ra flags <<<"$(PKG_CONFIG_PATH=$libraries/pkgconfig pkg-config --cflags --libs blockbloom)"
make -s -C make PKG_CONFIG_PATH="../$libraries/pkgconfig"
same "$(cd make && ./first)" "$expected"
same "$(make/first-static)" "$expected"
readelf --dynamic make/first-static >needed.txt
lacks libblockbloom needed.txt
for example in first join dedup parquet/prune; do
    cc "$example.c" "${flags[@]}" -o "$example"
done
cc leveldb.c "${flags[@]}" -lleveldb -o leveldb
cc -shared -fPIC -Iprefix/include plugin.c -o plugin.so
tiny --plugin plugin.so --layouts example
same "$(values layout)" example
export LD_LIBRARY_PATH=$libraries
same "$(./first)" "$expected"
same "$(./join)" "40 of 2048 selected orders may match, from row 2"
same "$(printf 'a\nb\na\nc\nb' | ./dedup)" $'a\nb\nc'
