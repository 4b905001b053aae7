#include "evidence.h"

evidence evidence_start(GArray *candidates) {
    return (evidence){candidates, g_string_new(""), g_ptr_array_new_with_free_func(g_free)};
}

void evidence_free(evidence *e) {
    g_array_unref(e->timed);
    g_string_free(e->source, true);
    g_ptr_array_unref(e->doubts);
}

void add_doubt(evidence *e, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(e->doubts, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

point build_workload(const point *probe) {
    point build = *probe, usual = usual_point();
    build.op = OP_INSERT;
    build.access = usual.access;
    build.batch = usual.batch;
    build.hit_rate = usual.hit_rate;
    build.threads = usual.threads;
    build.fan_out = usual.fan_out;
    return build;
}
