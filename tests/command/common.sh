# shellcheck shell=bash
# Sourced by each test of the command, which CTest starts with blockbloom on the PATH.
set -euo pipefail
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
scratch=$(mktemp -d "${TMPDIR:-/tmp}/blockbloom test.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

die() {
    echo "line ${BASH_LINENO[-2]}: $*" >&2
    exit 1
}

# has TEXT FILE
has() {
    grep -qF -- "$1" "$2" || die "'$1' is not in $2: $(head -c 2000 "$2")"
}

lacks() {
    ! grep -qF -- "$1" "$2" || die "'$1' is in $2"
}

same() {
    [ "$1" = "$2" ] || die "got '$1', expected '$2'"
}

# refuses STATUS TEXT ARGUMENTS...: blockbloom exits so, with one error line that has the text.
refuses() {
    local status=0
    blockbloom "${@:3}" >refused.out 2>refused.err || status=$?
    same "$status: $(wc -c <refused.out)" "$1: 0"
    grep -v '^note: ' refused.err >refused.line || true
    has "$2" refused.line
    same "$(wc -l <refused.line)" 1
}

build() {
    blockbloom build "$@" 2>build.err || die "$(cat build.err)"
}

# fact KEY FILTER
fact() {
    blockbloom info --json "$2" >info.json
    json_value "$1" info.json
}

# between LOW VALUE HIGH
between() {
    awk "BEGIN { exit !($1 <= $2 && $2 <= $3) }" || die "$2 is not between $1 and $3"
}

# eventually COMMAND...: waits up to a minute for it to succeed.
eventually() {
    local tries=3000
    until "$@"; do
        ((--tries)) || die "gave up waiting for: $*"
        sleep 0.02
    done
}

# A run that is over in moments. Options that are given replace its own.
tiny() {
    local setting usual=() given=" $* "
    given=${given//--iterations/--min-time}
    given=${given//--benchmark_min_time=/--min-time }
    given=${given//--rates/--bits-per-key}
    for setting in preset=smoke sizes=16KiB bits-per-key=12 threads=1 ops=lookup min-time=0.1ms \
        out=run.json; do
        [[ $given == *" --${setting%=*}"[\ =]* ]] || usual+=("--$setting")
    done
    blockbloom bench --force "${usual[@]}" "$@" >bench.out 2>bench.err || die "$(cat bench.err)"
}

# values NAME [FILE]: the distinct values of a CSV column.
values() {
    blockbloom export "${2:-run.json}" | sed 's/"[^"]*"/quoted/g' |
        awk -F, -v name="$1" 'NR == 1 { while ($++column != name && column < NF); next } { print $column }' |
        LC_ALL=C sort -u | paste -sd' ' -
}

# json_value KEY FILE: the first value of that key in indented JSON.
json_value() {
    sed -n "/\"$1\": /{s/.*\"$1\": \"\{0,1\}\([^\",]*\).*/\1/p;q;}" "$2"
}
