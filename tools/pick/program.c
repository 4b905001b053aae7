#include "program.h"

#include <inttypes.h>

/* How one kind of key appears in the library's calls. */
typedef struct {
    const char *declaration, *suffix, *argument, *batch, *hash;
} key_style;

static key_style style_of(const point *p) {
    if (has_string_keys(p)) {
        return (key_style){"bb_bytes keys[] = {{\"apple\", 5}, {\"pear\", 4}, {\"plum\", 4}}", "",
                           "keys[i].data, keys[i].len", "bytes",
                           "bb_hash(filters[0], keys[i].data, keys[i].len)"};
    }
    if (p->keys == KEYS_HASHES) {
        return (key_style){
            "uint64_t keys[] = {0x9ae16a3b2f90404f, 0xc3a5c85c97cb3127, 0xb492b66fbe98f273}",
            "_hash", "keys[i]", "hashes", "keys[i]"};
    }
    /* Parquet hashes an integer's bytes. The other layouts take it as they take a hash. */
    bool parquet = find_layout(p->family) == BB_LAYOUT_PARQUET;
    return (key_style){"uint64_t keys[] = {10, 20, 30}", "_u64", "keys[i]", "u64",
                       parquet ? "bb_hash(filters[0], &keys[i], sizeof keys[i])" : "keys[i]"};
}

static const char check_status[] =
    "    if (status != BB_OK) {\n"
    "        fprintf(stderr, \"%s\\n\", bb_status_message(status));\n"
    "        return 1;\n"
    "    }\n";

static void append_creation(GString *code, const need *n, const candidate *c) {
    const point *p = &c->at;
    g_autofree char *constant = g_ascii_strup(p->family, -1);
    g_string_append_printf(
        code,
        "    /* %" PRIu64 " keys%s at a false-positive rate of %s */\n"
        "    bb_options options = {.layout = BB_LAYOUT_%s, .k = %u, .size_bytes = %.0f%s};\n",
        n->count / p->filters, p->filters > 1 ? " in each filter," : "", as_percent(c->fpr).text,
        constant, (unsigned)p->k, c->bytes / (double)p->filters,
        p->strategy == STRATEGY_SHARED ? ", .concurrent = true" : "");
    if (p->filters == 1) {
        g_string_append(
            code, "    bb_filter *filter;\n    bb_status status = bb_create(&options, &filter);\n");
        g_string_append(code, check_status);
        return;
    }
    g_string_append_printf(code,
                           "    enum { FILTERS = %" PRIu64 " };\n"
                           "    static bb_filter *filters[FILTERS];\n"
                           "    bb_status status = BB_OK;\n"
                           "    for (size_t f = 0; f < FILTERS && status == BB_OK; f++) {\n"
                           "        status = bb_create(&options, &filters[f]);\n"
                           "    }\n",
                           p->filters);
    g_string_append(code, check_status);
    g_string_append(code, "    bb_filter *filter = filters[0];\n");
}

static void append_batch(GString *code, const point *p, key_style style) {
    g_string_append_printf(
        code, "    uint8_t bitmap[1]; /* a bit a key; timed with %" PRIu64 " keys a call */\n",
        p->batch);
    g_string_append_printf(
        code,
        p->op == OP_INSERT_NEW
            ? "    bb_insert_new_batch(filter, bb_keys_%s(keys, 3), bitmap, &count);\n"
            : "    count = bb_may_contain_batch(filter, bb_keys_%s(keys, 3), bitmap);\n",
        style.batch);
}

/* The statements that probe keys[i], and what must come before their loop. */
static void write_probe(GString *before, GString *body, const point *p, key_style style) {
    if (p->access == ACCESS_EACH) {
        g_string_printf(
            before,
            "    const bb_filter *probed[%u]; /* those that may hold the key */\n"
            "    for (size_t f = 0; f < %u; f++) {\n        probed[f] = filters[f];\n    }\n",
            (unsigned)p->fan_out, (unsigned)p->fan_out);
        g_string_printf(body,
                        "        uint8_t bitmap[%u]; /* a bit a filter */\n"
                        "        uint64_t hash = %s;\n"
                        "        count += bb_may_contain_each(probed, %u, hash, bitmap) > 0;\n",
                        (unsigned)(p->fan_out + 7) / 8, style.hash, (unsigned)p->fan_out);
    } else if (p->kind == KIND_INLINE) {
        g_string_assign(before,
                        "    bb_inline view;\n    status = bb_inline_open(filter, &view);\n");
        g_string_append(before, check_status);
        g_string_printf(body, "        count += bb_inline_may_contain%s(&view, keys[i]);\n",
                        p->keys == KEYS_HASHES ? "_hash" : "");
    } else if (p->fan_out > 1) {
        g_string_printf(
            body,
            "        for (size_t f = 0; f < %u; f++) { /* those that may hold the key */\n"
            "            count += bb_may_contain%s(filters[f], %s);\n        }\n",
            (unsigned)p->fan_out, style.suffix, style.argument);
    } else if (p->op == OP_INSERT_NEW) {
        g_string_printf(body,
                        "        bool was_new = false;\n        bb_insert_new%s(filter, %s, "
                        "&was_new);\n        count += was_new;\n",
                        style.suffix, style.argument);
    } else {
        g_string_printf(body, "        count += bb_may_contain%s(filter, %s);\n", style.suffix,
                        style.argument);
    }
}

char *program_for(const need *n, const candidate *c) {
    const point *p = &c->at;
    key_style style = style_of(p);
    GString *code = g_string_new("#include <blockbloom.h>\n");
    if (p->kind == KIND_INLINE) {
        g_string_append_printf(
            code, "#include <blockbloom_inline.h> /* compile with -O2, for %s as it was timed */\n",
            p->backend);
    }
    g_string_append(code, "#include <stdio.h>\n\nint main(void) {\n");
    append_creation(code, n, c);
    g_string_append_printf(code,
                           "\n    const %s;\n    bb_insert_batch(filter, bb_keys_%s(keys, 2));\n\n "
                           "   size_t count = 0;\n",
                           style.declaration, style.batch);
    if (p->access == ACCESS_BATCH) {
        append_batch(code, p, style);
    } else {
        g_autoptr(GString) before = g_string_new("");
        g_autoptr(GString) body = g_string_new("");
        write_probe(before, body, p, style);
        g_string_append_printf(code, "%s    for (size_t i = 0; i < 3; i++) {\n%s    }\n",
                               before->str, body->str);
    }
    g_string_append_printf(
        code, "    printf(\"%%zu bytes; %%zu of 3 %s\\n\", bb_size_bytes(filter), count);\n",
        p->op == OP_INSERT_NEW ? "new" : "may be present");
    g_string_append(
        code,
        p->filters > 1
            ? "    for (size_t f = 0; f < FILTERS; f++) {\n        bb_destroy(filters[f]);\n    }\n"
            : "    bb_destroy(filter);\n");
    return g_string_free(g_string_append(code, "    return 0;\n}\n"), false);
}

char *build_line_for(const need *n, const candidate *c, const char *key_options) {
    const point *p = &c->at;
    if (p->keys == KEYS_HASHES) {
        return NULL;
    }
    return g_strdup_printf("blockbloom build --layout %s --k %u --size %.0f --count %" PRIu64
                           " --out keys.bb %s",
                           p->family, (unsigned)p->k, c->bytes / (double)p->filters,
                           (n->count + p->filters - 1) / p->filters, key_options);
}
