#include "findings.h"
#include "classic.h"
#include "opponents.h"
#include "promises.h"

answer answer_question(const situation *where, question q) {
    need n = need_for(where, q);
    g_auto(evidence) e = estimate(where->estimators, &n);
    g_auto(advice) a = advise(&n, &e);
    return answer_with(&a);
}

static void add_winner(table *t, const situation *where, question q) {
    need n = need_for(where, q);
    g_auto(evidence) e = estimate(where->estimators, &n);
    g_auto(advice) a = advise(&n, &e);
    if (a.best) {
        g_autofree char *column = g_strdup_printf("%s keys", as_count((double)q.keys).text);
        g_autofree char *words = g_strdup_printf(
            "%s%s %s%s%s", a.best->at.layout, a.next && a.next < a.best + a.tied ? "=" : "",
            is_a_guess(a.best) ? "~" : "", as_number(a.best->probe.ns.value).text,
            *a.best->probe.unstable ? "?" : "");
        table_put(t, where->name, column, NAN, words);
    }
}

table *winners_table(const study *s, double rate) {
    table *t =
        new_table("Which layout when, at a rate of %s, and its ns a key", as_percent(rate).text);
    t->note = "The least time x memory; = ties with another; ~ is rough; ? is unstable.";
    table_headings(t, "way of calling", nullptr);
    g_auto(slice) sizes = s->usual ? main_sizes(s->run, s->usual->filters) : (slice){0};
    const unsigned fixed =
        ~(SITUATION_VARIES | VARY(AXIS_OP) | VARY(AXIS_ACCESS)) | VARY(AXIS_BACKEND);
    for (size_t row = 0; row < s->count; row++) {
        for (size_t i = 0;
             i < sizes.count && same_on_axes(&s->situations[row].at, &s->usual->at, fixed); i++) {
            add_winner(t, &s->situations[row],
                       (question){keys_to_fill(sizes.records[i]->at.size_bytes, rate), rate});
        }
    }
    return t;
}

void tell_caveats(GPtrArray *sentences, const results *run) {
    tell_promises(sentences, run);
    size_t unstable = 0;
    const char *cause = "";
    for (const record *r = run->records; r < run->records + run->count; r++) {
        unstable += *r->unstable != '\0';
        cause = *r->unstable ? r->unstable : cause;
    }
    if (unstable) {
        say(sentences, "%zu of %zu points are unstable (?), most likely because %s.", unstable,
            run->count, cause);
    }
}

void print_leading_answer(const study *s, question asked, bool in_full) {
    if (!s->usual) {
        g_autofree char *failures = describe_failures(s->run);
        printf("\nNo filter was measured, so there is nothing to recommend.%s%s%s\n",
               failures ? " " : "", failures ? failures : "", failures ? "." : "");
        return;
    }
    g_auto(answer) w = answer_question(s->usual, complete_question(s, asked));
    printf("\nFor %s:\n", s->usual->name);
    print_answer(&w, in_full);
}

void print_findings(const study *s, question asked) {
    g_autoptr(GPtrArray) tables = peer_tables(s->run), remarks = new_sentences();
    g_ptr_array_add(tables, fixed_sets_table(s));
    g_ptr_array_add(tables, promise_table(s->run));
    g_ptr_array_add(tables, speed_up_over_classic(s->run));
    g_ptr_array_add(tables, winners_table(s, complete_question(s, asked).rate));
    print_tables(tables);
    tell_peers(remarks, s->run);
    tell_caveats(remarks, s->run);
    fputs(remarks->len ? "\n" : "", stdout);
    print_sentences("", remarks);
    print_leading_answer(s, asked, true);
}
