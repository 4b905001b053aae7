/* Makes columns of keys, from the Arrow C Data Interface too, and checks them. */
#include "column.h"

/* The specification's two structs. The public header only names them, so that it can stand beside
 * any Arrow library's own definitions. */
struct ArrowSchema {
    const char *format, *name, *metadata;
    int64_t flags, n_children;
    struct ArrowSchema **children, *dictionary;
    void (*release)(struct ArrowSchema *);
    void *private_data;
};

struct ArrowArray {
    int64_t length, null_count, offset, n_buffers, n_children;
    const void **buffers;
    struct ArrowArray **children, *dictionary;
    void (*release)(struct ArrowArray *);
    void *private_data;
};

void bb_keys_of_ptr(bb_key_type type, const void *items, const void *arrow_data, size_t width,
                    size_t count, bb_keys *keys) {
    *keys = bb_keys_of(type, items, arrow_data, width, count);
}

static bool has_offsets(bb_key_type type) {
    return type == BB_KEYS_ARROW || type == BB_KEYS_ARROW_LARGE;
}

static size_t item_bytes(bb_key_type type, size_t width) {
    return type == BB_KEYS_FIXED         ? width
           : type == BB_KEYS_ARROW       ? sizeof(int32_t)
           : type == BB_KEYS_ARROW_LARGE ? sizeof(int64_t)
           : type == BB_KEYS_ARROW_VIEW  ? 16
                                         : bb_integer_bytes(type);
}

/* An array's offset counts in every buffer but those that hold the strings' bytes. */
static bb_keys column_of(const struct ArrowArray *array, bb_key_type type, size_t width) {
    const size_t offset = (size_t)array->offset;
    const char *items = array->buffers[1];
    const void *data = has_offsets(type)            ? array->buffers[2]
                       : type == BB_KEYS_ARROW_VIEW ? (const void *)(array->buffers + 2)
                                                    : nullptr;
    bb_keys keys = bb_keys_of(type, items ? items + offset * item_bytes(type, width) : nullptr,
                              data, width, (size_t)array->length);
    return bb_keys_with_validity(keys, array->null_count ? array->buffers[0] : nullptr, offset);
}

bb_keys bb_dictionary_of(const bb_keys *keys) {
    return column_of(keys->dictionary, keys->dictionary_type, keys->width);
}

/* Only then may an Arrow column have no data. */
static bool are_all_empty(const bb_keys *keys) {
    const size_t width = item_bytes(keys->type, 0);
    for (size_t i = 0; i < keys->count; i++) {
        const char *offset =
            (const char *)keys->items + width * (keys->selection ? keys->selection[i] : i);
        if (memcmp(offset, offset + width, width) != 0) {
            return false;
        }
    }
    return true;
}

static bool has_its_buffers(const bb_keys *keys) {
    return (keys->items || !keys->count || (keys->type == BB_KEYS_FIXED && !keys->width)) &&
           (!has_offsets(keys->type) || keys->arrow_data || are_all_empty(keys)) &&
           (keys->type != BB_KEYS_ARROW_VIEW || keys->arrow_data);
}

static bool is_known(bb_key_type type) {
    return (unsigned)type <= BB_KEYS_SECONDS;
}

bb_status bb_check_any_keys(const bb_filter *filter, const bb_keys *keys) {
    if (!is_known(keys->type) || !has_its_buffers(keys) ||
        !bb_all_zero(keys->reserved, BB_COUNT(keys->reserved)) ||
        (keys->dictionary && (!is_known(keys->dictionary_type) || !bb_integer_bytes(keys->type)))) {
        return BB_ERROR_ARGUMENT;
    }
    /* Parquet has no unit of seconds, and its writers convert to different ones. */
    bool seconds = (keys->dictionary ? keys->dictionary_type : keys->type) == BB_KEYS_SECONDS;
    return seconds && filter->hash->trusts_hashes ? BB_ERROR_KEY_TYPE : BB_OK;
}

/* "w:16". */
static bool read_width(const char *digits, size_t *width) {
    const size_t length = strlen(digits);
    if (length == 0 || length > 10 || strspn(digits, "0123456789") != length) {
        return false;
    }
    for (*width = 0; *digits; digits++) {
        *width = 10 * *width + (size_t)(*digits - '0');
    }
    return *width <= INT32_MAX;
}

static bool read_format(const char *format, bb_key_type *type, size_t *width) {
    /* A timestamp's format goes on with its time zone. */
    static const struct {
        char format[5];
        bb_key_type type;
    } formats[] = {
        {"c", BB_KEYS_I8},          {"C", BB_KEYS_U8},          {"s", BB_KEYS_I16},
        {"S", BB_KEYS_U16},         {"i", BB_KEYS_I32},         {"I", BB_KEYS_U32},
        {"l", BB_KEYS_U64},         {"L", BB_KEYS_U64},         {"tdD", BB_KEYS_I32},
        {"tdm", BB_KEYS_DATE64},    {"tss:", BB_KEYS_SECONDS},  {"tsm:", BB_KEYS_U64},
        {"tsu:", BB_KEYS_U64},      {"tsn:", BB_KEYS_U64},      {"u", BB_KEYS_ARROW},
        {"z", BB_KEYS_ARROW},       {"U", BB_KEYS_ARROW_LARGE}, {"Z", BB_KEYS_ARROW_LARGE},
        {"vu", BB_KEYS_ARROW_VIEW}, {"vz", BB_KEYS_ARROW_VIEW}};
    *width = 0;
    for (size_t i = 0; i < BB_COUNT(formats); i++) {
        if (strncmp(format, formats[i].format, 4) == 0) {
            *type = formats[i].type;
            return true;
        }
    }
    *type = BB_KEYS_FIXED;
    return strncmp(format, "w:", 2) == 0 && read_width(format + 2, width);
}

/* Leaves a dictionary aside. */
static bb_status read_array(const struct ArrowSchema *schema, const struct ArrowArray *array,
                            bb_keys *keys) {
    if (!schema || !array || !schema->release || !array->release || !schema->format ||
        !schema->dictionary != !array->dictionary) {
        return BB_ERROR_ARGUMENT;
    }
    bb_key_type type;
    size_t width;
    if (!read_format(schema->format, &type, &width)) {
        return BB_ERROR_KEY_TYPE;
    }
    bool has_buffers = type == BB_KEYS_ARROW_VIEW ? array->n_buffers >= 3
                                                  : array->n_buffers == 2 + has_offsets(type);
    if (!has_buffers || !array->buffers || array->length < 0 || array->offset < 0 ||
        (array->null_count > 0 && !array->buffers[0])) {
        return BB_ERROR_ARGUMENT;
    }
    *keys = column_of(array, type, width);
    return has_its_buffers(keys) ? BB_OK : BB_ERROR_ARGUMENT;
}

bb_status bb_keys_from_arrow(const struct ArrowSchema *schema, const struct ArrowArray *array,
                             bb_keys *keys) {
    bb_keys column, values;
    bb_status status = keys ? read_array(schema, array, &column) : BB_ERROR_ARGUMENT;
    if (status == BB_OK && schema->dictionary) {
        bool has_indices = bb_integer_bytes(column.type) && !schema->format[1];
        status = has_indices && !schema->dictionary->dictionary
                     ? read_array(schema->dictionary, array->dictionary, &values)
                     : BB_ERROR_KEY_TYPE;
        if (status == BB_OK) {
            column.dictionary = array->dictionary;
            column.dictionary_type = values.type;
            column.width = values.width;
        }
    }
    if (status == BB_OK) {
        *keys = column;
    }
    return status;
}
