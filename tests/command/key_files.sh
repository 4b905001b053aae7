#!/usr/bin/env bash
# shellcheck source=tests/command/common.sh
. "$(dirname "$0")/common.sh"

seq 20000 >clean.txt
tiny --key-file clean.txt
expected=$(values false_positives)
{ printf '\357\273\277\r\n'; seq 20000 | sed 's/$/\r/'; printf 7; } | tiny --key-file -
has "20000 distinct keys in 20001 lines" bench.err
same "$(values false_positives); $(values keys)" "$expected; file-strings"

sed '9s/$/ /' clean.txt | tiny --key-file -
has "line 9 ends in a space" bench.err

seq 15001 35000 >probes.txt
tiny --key-file clean.txt --key-type integers --probe-file probes.txt
same "$(values hit_rate) $(values fpr_probes)" "0.25 24078"

blockbloom bench --key-file clean.txt --dry-run >/dev/null 2>notes.txt
has "too few" notes.txt
refuses 1 "too few keys for 8 MiB" bench --key-file clean.txt --sizes 8MiB

gzip -c clean.txt >keys.gz
iconv -f UTF-8 -t UTF-16 clean.txt >marked.txt
iconv -f UTF-8 -t UTF-16LE clean.txt >unmarked.txt
{ echo id; cat clean.txt; } >header.txt
printf '1\n2\n18446744073709551616\n' >overflow.txt
: >empty.txt
refuses 1 "keys.gz: line 1: the file is compressed" bench --key-file keys.gz
refuses 1 "marked.txt: line 1: the file is UTF-16" bench --key-file marked.txt
refuses 1 "UTF-16" bench --key-file unmarked.txt
refuses 1 "line 1: 'id' is not an integer" bench --key-file header.txt --key-type integers
refuses 1 "line 3" bench --key-file overflow.txt --key-type integers
refuses 1 "empty.txt holds no keys" bench --key-file empty.txt
refuses 1 "cannot read missing.txt" bench --key-file missing.txt
