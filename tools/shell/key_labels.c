#include "key_labels.h"

bool labels_from_options(const arguments *args, const key_input *format, key_labels *labels) {
    *labels = (key_labels){.lowercased = option(args, "ignore-case") != nullptr};
    if (option(args, "key-type") || labels->lowercased) {
        labels->form = format->integers ? BB_KEY_FORM_INTEGERS : BB_KEY_FORM_BYTES;
    }
    return !(labels->lowercased && format->integers) ||
           fail("--ignore-case is for strings, and not for --key-type integers");
}

static bool follow_case(key_labels *labels, const char *name, bool lowercased) {
    if (labels->case_from && lowercased != labels->lowercased) {
        return fail("%s was built with --ignore-case, but %s was not",
                    lowercased ? name : labels->case_from, lowercased ? labels->case_from : name);
    }
    if (labels->lowercased && !lowercased) {
        return fail("--ignore-case: %s was built without it, and so tells upper case from lower",
                    name);
    }
    labels->lowercased = lowercased;
    labels->case_from = name;
    return true;
}

static bool follow_form(key_labels *labels, const char *name, bb_key_form form) {
    if (!form) {
        labels->unstated = name;
        return true;
    }
    if (labels->form && form != labels->form) {
        return labels->form_from ? fail("%s holds %s, but %s holds %s", name, key_form_name(form),
                                        labels->form_from, key_form_name(labels->form))
                                 : fail("--key-type %s: %s holds %s", key_form_name(labels->form),
                                        name, key_form_name(form));
    }
    labels->form_from = labels->form ? labels->form_from : name;
    labels->form = form;
    return true;
}

bool follow_labels(key_labels *labels, const filter_file *file) {
    bb_options options = bb_options_of(file->filter);
    return follow_case(labels, file->name, options.lowercased) &&
           follow_form(labels, file->name,
                       options.lowercased ? BB_KEY_FORM_BYTES : options.key_form);
}

void apply_labels(const key_labels *labels, key_input *format) {
    format->integers = labels->form == BB_KEY_FORM_INTEGERS;
    format->lowercase = labels->lowercased;
}

bool settle_key_form(key_labels *labels, const key_batch *batch) {
    bool told = labels->form && !labels->form_from; /* by --key-type */
    for (size_t i = 0; labels->unstated && !told && i < batch->keys.count; i++) {
        if (!has_key(batch, i)) {
            continue;
        }
        uint64_t value;
        if (labels->form == BB_KEY_FORM_INTEGERS ||
            !parse_integer_key(((const bb_bytes *)batch->keys.items)[i], &value)) {
            return fail("%s does not say whether its keys are strings or integers, and these could "
                        "be either; give --key-type",
                        labels->unstated);
        }
        note("%s does not say what its keys are; reading strings, as with --key-type strings",
             labels->unstated);
        labels->unstated = nullptr;
    }
    return true;
}
