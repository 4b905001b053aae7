#include "page.h"
#include "figures.h"
#include "findings.h"
#include "markup.h"
#include "records/slice.h"

#include <math.h>

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<title>blockbloom report</title>\n<style>\n"
    "body{font:16px/1.5 system-ui,sans-serif;color:#222;background:#fff;max-width:50rem;"
    "margin:0 auto;padding:1rem;overflow-wrap:break-word}\n"
    "h1,h2{line-height:1.2}li{margin:.4rem 0}figure{margin:2rem 0}\n"
    "figcaption,.quiet{color:#555;font-size:.9rem}.wide{overflow:auto}\n"
    "svg{display:block;width:100%;height:auto}\n"
    "table{border-collapse:collapse;font-size:.85rem}\n"
    "th,td{padding:.2rem .6rem;border-bottom:1px solid #ddd;text-align:left;vertical-align:top}\n"
    ".points{max-height:75vh}.points td{white-space:nowrap}\n"
    ".points th{position:sticky;top:0;background:#fff}\n"
    "</style>\n<h1>Bloom filter layouts, measured</h1>\n";

static const char method[] =
    "<h2>Method</h2>\n"
    "<p>Each filter is filled to its stated load, and a false negative fails the run. Points that "
    "share their keys are timed in interleaved repetitions on pinned threads, through the "
    "library's public interface, with probe streams too long for caches or branch predictors to "
    "learn. A time is the median of the repetitions, with a 95% interval from their order; with "
    "fewer than six, it is their range. An interval wider than a fifth of the median marks the "
    "point unstable. Threaded times are one wall-clock span over the keys of all threads.</p>\n"
    "<p>Rates are counted on keys known to be absent, with Wilson's 95% interval. When no false "
    "positive was seen, the rate is shown as an upper bound.</p>\n</html>\n";

void page_begin(FILE *out, const results *runs, size_t count) {
    fputs(head, out);
    if (count > 1) {
        fputs("<h2>Machines</h2>\n<ul>\n", out);
        for (size_t i = 0; i < count; i++) {
            fprintf(out, "<li>%s</li>\n", escaped(compare_machine(runs, &runs[i])));
        }
        fputs("</ul>\n", out);
    }
}

void page_findings(FILE *out, const results *run, bool one_of_several) {
    fprintf(out, "<h2>Findings%s</h2>\n<p class=\"quiet\">%s</p>\n<ul>\n",
            one_of_several ? escaped(text(": %s", run_label(run))) : "",
            escaped(text("%s, %s backend, %.10s", context_text(run, "cpu"),
                         context_text(run, "backend"), context_text(run, "date"))));
    if ((double)run->count < context_number(run, "points")) {
        fprintf(out, "<li>This run was cut short, at %zu of %.0f points.</li>\n", run->count,
                context_number(run, "points"));
    }
    const char *sentences[MAX_FINDINGS];
    for (size_t i = 0, count = list_findings(run, sentences); i < count; i++) {
        fprintf(out, "<li>%s</li>\n", escaped(sentences[i]));
    }
    fputs("</ul>\n", out);
}

void page_figure(FILE *out, const char *svg, const char *title, const char *caption) {
    fprintf(out,
            "<figure><div class=\"wide\" role=\"img\" "
            "aria-label=\"%s\">%s</div>\n<figcaption>%s</figcaption></figure>\n",
            escaped(title), svg, escaped(caption));
}

void page_table(FILE *out, const results *run) {
    fprintf(out,
            "<h2>Table</h2>\n<details%s><summary>Every measured point (%zu)</summary>\n<div "
            "class=\"wide points\"><table>\n"
            "<tr><th>layout<th>k<th>ns a key<th>interval<th>rate<th>model<th>workload<th>unstable "
            "because\n",
            run->count <= 200 ? " open" : "", run->count);
    for (const record *r = run->records; r < run->records + run->count; r++) {
        fprintf(out, "<tr><td>%s<td>%u<td>%s<td>%s&ndash;%s<td>%s<td>%s<td>%s<td>%s\n",
                escaped(r->at.subject), (unsigned)r->at.k, format_number(r->ns_per_key.value),
                format_number(r->ns_per_key.low), format_number(r->ns_per_key.high),
                escaped(describe_rate(r)), isnan(r->fpr_model) ? "-" : format_percent(r->fpr_model),
                describe_fixed(&r->at, 0), escaped(r->unstable));
    }
    fputs("</table></div></details>\n", out);
}

static const char *describe_value(const json_t *value) {
    if (json_is_string(value)) {
        return json_string_value(value);
    }
    if (json_is_array(value)) {
        const char *joined = "";
        for (size_t i = 0; i < json_array_size(value); i++) {
            const json_t *item = json_array_get(value, i), *level = json_object_get(item, "level");
            const char *part =
                level                  ? text("L%.0f %s", json_number_value(level),
                                              format_bytes(json_number_value(json_object_get(item, "size"))))
                : json_is_string(item) ? json_string_value(item)
                                       : format_number(json_number_value(item));
            joined = text("%s%s%s", joined, i ? "; " : "", part);
        }
        return joined;
    }
    return json_is_boolean(value) ? (json_is_true(value) ? "yes" : "no")
                                  : text("%.15g", json_number_value(value));
}

void page_machine(FILE *out, const results *run) {
    fputs("<h2>Machine and build</h2>\n<div class=\"wide\"><table>\n", out);
    const char *key;
    json_t *value;
    json_object_foreach (run->context, key, value) {
        const char *shown = describe_value(value);
        if (*shown) {
            fprintf(out, "<tr><th>%s<td>%s\n", escaped(key), escaped(shown));
        }
    }
    fputs("</table></div>\n", out);
}

void page_end(FILE *out) {
    fputs(method, out);
}
