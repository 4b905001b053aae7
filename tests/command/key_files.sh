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
refuses 1 "keys.gz is compressed with gzip" bench --key-file keys.gz
refuses 1 "marked.txt is UTF-16" bench --key-file marked.txt
refuses 1 "UTF-16" bench --key-file unmarked.txt
refuses 1 "line 1: 'id' is not an integer" bench --key-file header.txt --key-type integers
refuses 1 "line 3" bench --key-file overflow.txt --key-type integers
refuses 1 "empty.txt holds no keys" bench --key-file empty.txt
refuses 1 "cannot read missing.txt" bench --key-file missing.txt

# Tables give the keys of the list that they hold.
sed 's/.*/"&"/' probes.txt >quoted.csv
tiny --key-file clean.txt --probe-file quoted.csv
same "$(values hit_rate)" 0.25
has "the first row counts as a key, '15001'" bench.err
{ echo email,id; sed 's/.*/"a, b",&/' clean.txt; } >users.csv
tiny --key-file users.csv --column id
same "$(values false_positives)" "$expected"
tiny --key-file users.csv --column id --probe-file probes.txt
same "$(values hit_rate)" 0.25
tiny --key-file users.csv --column id --probe-file quoted.csv --probe-column 1
same "$(values hit_rate)" 0.25
tiny --key-file header.txt --key-type integers --column id
has "20000 distinct keys in 20000 lines" bench.err
refuses 1 "'email,id' has 2 columns; give --column" bench --key-file users.csv
refuses 1 "no column named 'name'" bench --key-file users.csv --column name
blockbloom bench --key-file - --list <users.csv >/dev/null 2>notes.txt
has "looks like a table" notes.txt
{ seq 500 && echo '"Hopper, Grace"'; } | blockbloom build --out names.bb - 2>notes.txt
has "looks like a table" notes.txt
for list in '0A1B:12' '7|ada@example.org'; do
    echo "$list" | build --out names.bb -
    has "--delimiter '${list//[^:|]/}' --column 1" build.err
    refuses 1 "give --delimiter '${list//[^:|]/}'" build --column 1 --out names.bb - <<<"$list"
done
echo 'https://example.org:8080' | build --out names.bb -
same "$(cat build.err)" ""
refuses 1 "give --delimiter ';'" build --column 1 --out names.bb - <<<'name;12,50'
refuses 1 "give --delimiter ';'" build --column a --out names.bb - <<<'"a";"b"'
build --column 1 --out names.bb - <<<'12,50;name'
has "give --delimiter ';'" build.err
printf '1\t"Weird\n2\tx\n3\t12"\n4\ty\n' >log.tsv
refuses 1 "--quoting none" build --column 1 --out names.bb log.tsv
build --column 1 --quoting none --fpr 1e-9 --out names.bb log.tsv
same "$(seq 9 | blockbloom query -c names.bb)" 4
printf 'name,2024\nAda,7\n' >years.csv
blockbloom build --column 2024 --fpr 1e-9 --out years.bb years.csv 2>/dev/null
same "$(printf '2024\n7\n' | blockbloom query years.bb)" 7

# 2,499 of 2,500 are hits, which is not all.
seq 17502 20001 >nearly.txt
tiny --key-file clean.txt --probe-file nearly.txt --layouts blocked --sizes 1KiB
same "$(values hit_rate)" 0.9996

refuses 2 "--column needs --key-file" bench --column id
refuses 2 "a key file has its own" bench --key-file clean.txt --key-bytes 64
refuses 2 "would replace the keys" bench --key-file clean.txt --out ./clean.txt --force
