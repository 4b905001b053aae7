#include "findings.h"
#include "opponents.h"
#include "overview.h"
#include "promises.h"

static void tell_faults(GPtrArray *sentences, const results *run) {
    size_t unstable = 0;
    const char *cause = "";
    for (const record *r = run->records; r < run->records + run->count; r++) {
        unstable += *r->unstable != '\0';
        cause = *r->unstable ? r->unstable : cause;
    }
    g_autofree char *failures = describe_failures(run);
    if (failures) {
        say(sentences, "%s.", failures);
    }
    if (is_cut_short(run)) {
        say(sentences, "This run was cut short, at %zu of %.0f points.", run->count,
            context_number(run, "points"));
    }
    if (unstable) {
        say(sentences, "%zu of %zu points are unstable (?), most likely because %s.", unstable,
            run->count, cause);
    }
}

findings list_findings(const study *s, double rate, bool full_tables) {
    findings f = {
        .answer = new_sentences(), .elsewhere = new_sentences(), .caveats = new_sentences()};
    if (s->usual) {
        g_auto(verdict) leading = judge(s, s->usual, leading_rate(s, rate));
        f.question = describe_situation(s, s->usual);
        tell_verdict(f.answer, &leading);
        f.ranked = verdict_table(s, &leading, full_tables);
        if (leading.count > 0) {
            f.overview = look_elsewhere(f.elsewhere, s, &leading);
        }
    } else {
        say(f.answer, "No filter was measured, so there is nothing to recommend.");
    }
    tell_peers(f.elsewhere, s->run);
    tell_promises(f.caveats, s->run);
    tell_faults(f.caveats, s->run);
    return f;
}

void findings_free(findings *f) {
    g_clear_pointer(&f->question, g_free);
    g_clear_pointer(&f->answer, g_ptr_array_unref);
    g_clear_pointer(&f->ranked, free_table);
    g_clear_pointer(&f->elsewhere, g_ptr_array_unref);
    g_clear_pointer(&f->overview, free_table);
    g_clear_pointer(&f->caveats, g_ptr_array_unref);
}

void print_findings(const study *s, double rate) {
    g_autoptr(GPtrArray) speed_ups = speed_up_tables(s->run);
    g_autoptr(table) promises = promise_table(s->run);
    g_auto(findings) f = list_findings(s, rate, false);
    print_tables(speed_ups);
    print_table(promises);
    if (f.ranked) {
        print_table(f.ranked);
    }
    print_sentences(f.answer);
    if (f.overview) {
        print_table(f.overview);
    }
    print_sentences(f.elsewhere);
    print_sentences(f.caveats);
}
