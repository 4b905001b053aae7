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

static const char build_function[] =
    "/* The builder takes keys in any number of batches, and then makes a read-only filter. */\n"
    "static bb_status build(const bb_options *options, bb_keys keys, bb_filter **filter) {\n"
    "    bb_builder *builder = NULL;\n"
    "    bb_status status = bb_builder_create(options, &builder);\n"
    "    status = status == BB_OK ? bb_builder_add(builder, keys) : status;\n"
    "    status = status == BB_OK ? bb_builder_finish(builder, filter) : status;\n"
    "    bb_builder_destroy(builder);\n"
    "    return status;\n"
    "}\n\n";

/* A builder works out the size from the keys that it gets, and is told only the rate. */
static phrase rate_for_builder(const need *n, const candidate *c) {
    phrase rate;
    g_snprintf(rate.text, sizeof rate.text, "%.6g",
               rule_of(n) != RULE_COST && n->fpr > 0 ? n->fpr : 1.00001 * c->fpr);
    return rate;
}

char *options_for(const need *n, const candidate *c) {
    const point *p = &c->at;
    g_autofree char *constant = g_ascii_strup(p->family, -1);
    if (p->updates == UPDATES_STATIC) {
        return g_strdup_printf("bb_options options = {.layout = BB_LAYOUT_%s, .k = %u, .fpr = %s};",
                               constant, (unsigned)p->k, rate_for_builder(n, c).text);
    }
    return g_strdup_printf(
        "bb_options options = {.layout = BB_LAYOUT_%s, .k = %u, .size_bytes = %.0f%s};", constant,
        (unsigned)p->k, c->bytes / (double)p->filters,
        p->strategy == STRATEGY_SHARED ? ", .concurrent = true" : "");
}

static void append_creation(GString *code, const point *p, key_style style) {
    bool built = p->updates == UPDATES_STATIC;
    if (built && p->filters == 1) {
        g_string_append(code, "    bb_filter *filter = NULL;\n");
        g_string_append_printf(
            code, "    bb_status status = build(&options, bb_keys_%s(keys, 2), &filter);\n%s",
            style.batch, check_status);
        return;
    }
    g_autofree char *make =
        built ? g_strdup_printf("build(&options, bb_keys_%s(keys, f ? 1 : 2), &filters[f])",
                                style.batch)
              : g_strdup("bb_create(&options, &filters[f])");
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
                           "        status = %s;\n"
                           "    }\n",
                           p->filters, make);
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
        g_autofree char *constant = g_ascii_strup(p->family, -1);
        g_string_printf(before,
                        "    bb_inline view;\n    status = bb_inline_open_as(filter, BB_LAYOUT_%s, "
                        "%u, &view);\n",
                        constant, (unsigned)p->k);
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
    g_autofree char *options = options_for(n, c);
    g_string_append_printf(code,
                           "#include <stdio.h>\n\n%sint main(void) {\n    const %s;\n\n"
                           "    /* %" PRIu64 " keys%s at a false-positive rate of %s */\n    %s\n",
                           p->updates == UPDATES_STATIC ? build_function : "", style.declaration,
                           n->count / p->filters, p->filters > 1 ? " in each filter," : "",
                           as_percent(c->fpr).text, options);
    append_creation(code, p, style);
    if (p->updates != UPDATES_STATIC) {
        g_string_append_printf(code, "    bb_insert_batch(filter, bb_keys_%s(keys, 2));\n",
                               style.batch);
    }
    g_string_append(code, "\n    size_t count = 0;\n");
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
        return nullptr;
    }
    if (p->updates == UPDATES_STATIC) {
        return g_strdup_printf("blockbloom build --static --k %u --fpr %s --out keys.bb %s",
                               (unsigned)p->k, rate_for_builder(n, c).text, key_options);
    }
    return g_strdup_printf("blockbloom build --layout %s --k %u --size %.0f --count %" PRIu64
                           " --out keys.bb %s",
                           p->family, (unsigned)p->k, c->bytes / (double)p->filters,
                           (n->count + p->filters - 1) / p->filters, key_options);
}
