#include "base/random.h"
#include "check.h"
#include "keys/key_reader.h"
#include "keys/lines.h"

#include <unistd.h>

/* The keys, each followed by '|', and their rows end to end. False if the text is refused. */
static bool read_text(key_input source, const char *text, GString *keys, GString *rows) {
    write_file(source.path, text, strlen(text));
    g_autoptr(key_reader) reader = key_reader_open(&source);
    key_batch batch;
    bool valid;
    while ((valid = key_reader_next(reader, &batch)) && batch.keys.count) {
        for (size_t i = 0; i < batch.keys.count; i++) {
            const bb_bytes *key = (const bb_bytes *)batch.keys.items + i;
            g_string_append_c(g_string_append_len(keys, key->data, (gssize)key->len), '|');
            g_string_append_len(rows, batch.rows[i].data, (gssize)batch.rows[i].len);
        }
    }
    unlink(source.path);
    return valid;
}

TEST(tables_give_their_column_or_are_refused) {
    const struct {
        key_input source;
        const char *text, *keys; /* NULL if it must be refused */
    } cases[] = {
        {{.path = "reader.csv"}, "\"a\"\r\n\"b \"\"c\"\"\"\r\n", "a|b \"c\"|"},
        {{.path = "reader.CSV"}, "\xef\xbb\xbf\"a,b\"\n\nc", "a,b|c|"},
        {{"reader.csv", .column = "id"}, "\n,\nx, id\n1,a\n,\n2,\"b\nc\"\n3,\n", "a|b\nc|"},
        {{"reader.csv", .column = "id"}, "x,ID\n1,a\n", "a|"},
        {{"reader.csv", .column = "id"}, "id,ID\n1,a\n", "1|"},
        {{"reader.csv", .column = "2"}, "x,id\r1,a \r", "id|a |"},
        {{"reader.tsv", .column = "id"}, "id\tx\na,b\t1\n", "a,b|"},
        {{"reader.txt", .column = "id", .delimiter = ';'}, "x;id\n1,5;a\n", "a|"},
        {{"reader.csv", .delimiter = WHOLE_LINES}, "\"a\",b\n", "\"a\",b|"},
        {{.path = "reader.txt"}, "\"a\",b\n", "\"a\",b|"},
        {{.path = "reader.csv"}, "id,email\n1,a\n", nullptr},
        {{.path = "reader.csv"}, "id;email\n1;a\n", nullptr},
        {{.path = "reader.csv"}, "a title\n1,a\n", nullptr},
        {{.path = "reader.csv"}, "a\n\"b\nc\n", nullptr},
        {{.path = "reader.csv"}, "a\nb\"c\n", "a|b\"c|"},
        {{.path = "reader.csv"}, "a\n\"b\"c\n", nullptr},
        {{"reader.csv", .quoting = QUOTING_NONE}, "\"a\n\"b\"c\n", "\"a|\"b\"c|"},
        {{"reader.tsv", .column = "1"}, "1\t5\" disk\n\"2\"\t\"Weird\" Al\n", "1|2|"},
        {{"reader.tsv", .column = "2"}, "1\t\"Weird\" Al\n", nullptr},
        {{"reader.tsv", .column = "1"}, "1\t\"Weird\n2\t12\"\n", nullptr},
        {{"reader.tsv", .column = "2"}, "\"1\ta\t12\"\tb\n", nullptr},
        {{"reader.tsv", .column = "1", .quoting = QUOTING_CSV}, "1\t\"a\n2\tb\"\n3\n", "1|3|"},
        {{"reader.tsv", .column = "1", .quoting = QUOTING_NONE}, "1\t\"a\n2\tb\"\n", "1|2|"},
        {{"reader.csv", .column = "2"}, "1,a\n2\n", nullptr},
        {{"reader.csv", .column = "1"}, "c,2\r\na\rb,1\n", "c|a\rb|"},
        {{"reader.csv", .column = "id"}, "id,x\r1,\"a\nb\"\r2,c\r", nullptr},
        {{"reader.txt", .lowercase = true},
         "@AZ[`az{\xc3\x89 AND MORE THAN 16\n",
         "@az[`az{\xc3\x89 and more than 16|"},
        {{"reader.csv", .column = "id"}, "id,id\n1,2\n", nullptr},
        {{"reader.csv", .column = "id"}, "x,id,y\n1,2,3,4\n5,6\n", "2|6|"},
        {{"reader.csv", .column = "3"}, "1,2\n", nullptr},
        {{"reader.csv", .column = "0"}, "1,2\n", nullptr},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        g_autoptr(GString) keys = g_string_new("");
        g_autoptr(GString) rows = g_string_new("");
        bool valid = read_text(cases[i].source, cases[i].text, keys, rows);
        assert_string_equal(valid ? keys->str : "refused",
                            cases[i].keys ? cases[i].keys : "refused");
    }
}

/* Several reads' worth, so that endings and long keys fall across blocks and reads. */
TEST(any_mix_of_lengths_and_endings_gives_the_keys_and_rows_that_were_written) {
    static const char *const endings[] = {"\n", "\r\n", "\r\r\n", "\r"};
    for (uint64_t seed = 0; seed < 40; seed++) {
        g_autoptr(GString) text = g_string_new("");
        g_autoptr(GString) expected = g_string_new("");
        for (uint64_t i = 0; text->len < (seed % 15 ? 3 : 18) * (size_t)MOST_BATCH_LINES; i++) {
            uint64_t random = scramble(i, seed);
            size_t length = i == 100 * seed ? 1 + 3000 * seed : 1 + random % (seed % 2 ? 3 : 150);
            g_autofree char *key = g_strnfill(length, (char)('a' + i % 26));
            g_string_append_printf(text, "%s%s", key, endings[seed % 5 ? (random >> 32) % 3 : 3]);
            g_string_append_printf(expected, "%s|", key);
        }
        g_autoptr(GString) keys = g_string_new("");
        g_autoptr(GString) rows = g_string_new("");
        key_input source = {.path = seed % 4 < 2 ? "reader.txt" : "reader.csv"};
        assert_true(read_text(source, text->str, keys, rows));
        assert_true(g_string_equal(keys, expected));
        assert_true(g_string_equal(rows, text));
    }
}

/* Cells of every kind, some of them longer than a read, against what was written into them. */
TEST(quoted_cells_give_their_text_wherever_a_read_ends) {
    for (uint64_t seed = 0; seed < 12; seed++) {
        g_autoptr(GString) text = g_string_new("");
        g_autoptr(GString) expected = g_string_new("");
        for (uint64_t cell = 0; cell % 3 || text->len < 5 * (size_t)MOST_BATCH_LINES; cell++) {
            uint64_t random = scramble(cell, seed);
            bool quoted = random >> 63;
            size_t length = cell == 50 * seed + seed % 3 ? 150000 : random % 40;
            const char *quote = quoted ? "\"" : "";
            g_string_append(text, quote);
            for (size_t i = 0; i <= length; i++) {
                const char *c = &"ab\" ,\n"[i ? scramble(i, random) % (quoted ? 6 : 4) : 0];
                g_string_append(g_string_append_c(text, *c), *c == '"' ? quote : "");
                g_string_append_len(expected, c, cell % 3 == 1);
            }
            g_string_append(g_string_append(text, quote), cell % 3 < 2 ? "," : "\r\n");
            g_string_append(expected, cell % 3 == 1 ? "|" : "");
        }
        g_autoptr(GString) keys = g_string_new("");
        g_autoptr(GString) rows = g_string_new("");
        assert_true(read_text((key_input){"reader.csv", .column = "2"}, text->str, keys, rows));
        assert_true(g_string_equal(keys, expected));
        assert_true(g_string_equal(rows, text));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tables_give_their_column_or_are_refused),
        cmocka_unit_test(any_mix_of_lengths_and_endings_gives_the_keys_and_rows_that_were_written),
        cmocka_unit_test(quoted_cells_give_their_text_wherever_a_read_ends),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
