#include "sieve.h"
#include "capacity.h"
#include "keys/reading.h"
#include "row_output.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

typedef struct {
    sieve_job *job;
    uint64_t capacity, allowance; /* so many new keys may come before the rate is looked at again */
    bool has_unsaved_keys, save_failed;
    double next_save;
    /* The batch. Integers stand for themselves in `words`, and strings are hashed once. */
    key_batch batch;
    uint64_t words[MOST_BATCH_LINES];
    key_bitmap present;
    /* The new keys of the rows that are being printed, and where each row ends in the output. */
    uint64_t new_words[MOST_BATCH_LINES], ends[MOST_BATCH_LINES];
    size_t new_count, remembered;
    /* Open addressing over new_words, plus one, to find repeats that the filter does not yet know.
     */
    uint32_t slots[4 * MOST_BATCH_LINES];
    size_t slot_count;
    row_output out;
} sieve;

static volatile sig_atomic_t caught_signal, has_ticked;

static void catch_signal(int number) {
    if (number == SIGALRM) {
        has_ticked = true;
    } else {
        caught_signal = number;
    }
}

/* The ticks interrupt a read or write that blocks, so that saves are made on time, and so that a
 * signal which came just before that call is not left waiting. */
static void start_catching_signals(void) {
    static const int stops[] = {SIGINT, SIGTERM, SIGHUP};
    const struct sigaction action = {.sa_handler = catch_signal};
    for (size_t i = 0; i < COUNT_OF(stops); i++) {
        struct sigaction before;
        if (sigaction(stops[i], nullptr, &before) == 0 && before.sa_handler != SIG_IGN) {
            sigaction(stops[i], &action, nullptr);
        }
    }
    signal(SIGPIPE, SIG_IGN);
    sigaction(SIGALRM, &action, nullptr);
    setitimer(ITIMER_REAL, &(struct itimerval){{1, 0}, {1, 0}}, nullptr);
}

static bb_keys as_keys(const sieve *s, const uint64_t *words, size_t count) {
    return (s->job->source.integers ? bb_keys_u64 : bb_keys_hashes)(words, count);
}

static void remember_written_rows(sieve *s) {
    size_t first = s->remembered;
    while (s->remembered < s->new_count && s->ends[s->remembered] <= s->out.written) {
        s->remembered++;
    }
    bb_insert_batch(s->job->filter, as_keys(s, s->new_words + first, s->remembered - first));
    s->has_unsaved_keys = s->has_unsaved_keys || s->remembered > first;
}

/* Rows in a file must reach the disk before the filter that knows them, in case the power fails. */
static bool sync_output(void) {
    struct stat info;
    return fstat(STDOUT_FILENO, &info) != 0 || !S_ISREG(info.st_mode) ||
           fsync(STDOUT_FILENO) == 0 || errno == EINVAL ||
           fail("cannot write to standard output: %s", strerror(errno));
}

static bool save(sieve *s) {
    remember_written_rows(s);
    if (s->has_unsaved_keys && !s->save_failed) {
        s->save_failed =
            !sync_output() || !save_held_file(s->job->file, write_filter, s->job->filter);
        s->has_unsaved_keys = false;
    }
    s->next_save = now_seconds() + s->job->seconds_between_saves;
    return !s->save_failed;
}

static bool save_if_due(void *context) {
    sieve *s = context;
    bool due = has_ticked && now_seconds() >= s->next_save;
    has_ticked = false;
    return !caught_signal && (!due || save(s));
}

/* A third of the keys that the model still has room for, so that luck cannot carry the rate past
 * the limit before the next look. Each look reads the whole filter, but they are only log n. */
static bool renew_allowance(sieve *s, uint64_t line_number) {
    const sieve_job *job = s->job;
    double rate = bb_estimate(job->filter).fpr;
    if (rate > job->fpr) {
        return fail("%s is full at a rate of %s, so line %" PRIu64 " of %s and those after it were "
                    "not printed; go on in a second file: dedup --count N --also %s NEW.bb",
                    job->file->path, as_percent(job->fpr).text, line_number,
                    input_name(job->source.path), job->file->path);
    }
    double room = (double)(s->capacity - capacity_at(job->filter, rate));
    s->allowance = (uint64_t)fmax(1, (room - doubt_in(room)) / 3);
    return true;
}

/* False if the word is there already. */
static inline bool add_new_word(sieve *s, uint64_t word) {
    size_t slot = scale_to(word * UINT64_C(0x9e3779b97f4a7c15), s->slot_count);
    for (; s->slots[slot]; slot = slot + 1 < s->slot_count ? slot + 1 : 0) {
        if (s->new_words[s->slots[slot] - 1] == word) {
            return false;
        }
    }
    s->new_words[s->new_count] = word;
    s->slots[slot] = (uint32_t)++s->new_count;
    return true;
}

static inline bool is_set(const key_bitmap *bitmap, size_t i) {
    return bitmap->words[i / 64] >> i % 64 & 1;
}

/* Goes through the batch from row *next on, until it ends or the allowance is used up. */
static bool print_new_rows(sieve *s, size_t *next) {
    const key_batch *batch = &s->batch;
    size_t first = *next, count = batch->keys.count, i = first;
    key_bitmap known;
    bb_may_contain_batch(s->job->filter, as_keys(s, s->words + first, count - first),
                         (uint8_t *)known.words);
    s->new_count = s->remembered = 0;
    s->slot_count = 4 * (count - first);
    memset(s->slots, 0, s->slot_count * sizeof *s->slots);
    uint64_t end = s->out.written;
    for (; i < count; i++) {
        if (has_key(batch, i)) {
            if (s->new_count == s->allowance) {
                break;
            }
            if (is_set(&known, i - first) || is_set(&s->present, i) ||
                !add_new_word(s, s->words[i])) {
                continue;
            }
            s->ends[s->new_count - 1] = end + batch->rows[i].len;
        }
        end += batch->rows[i].len;
        if (!print_rows(&s->out, batch->rows[i], batch->ending)) {
            return false;
        }
    }
    *next = i;
    s->allowance -= s->new_count;
    if (!flush_rows(&s->out)) {
        return false;
    }
    remember_written_rows(s);
    return true;
}

static bool take_batch(sieve *s) {
    sieve_job *job = s->job;
    bb_keys keys = s->batch.keys;
    memset(&s->present, 0, (keys.count + 63) / 64 * sizeof(uint64_t));
    if (!settle_key_form(&job->labels, &s->batch) ||
        !mark_present(&job->others, keys, &s->present)) {
        return false;
    }
    const bb_bytes *strings = keys.items;
    for (size_t i = 0; i < keys.count; i++) {
        s->words[i] = job->source.integers ? ((const uint64_t *)keys.items)[i]
                                           : bb_hash(job->filter, strings[i].data, strings[i].len);
    }
    for (size_t next = 0; next < keys.count;) {
        if ((s->allowance == 0 && has_key(&s->batch, next) &&
             !renew_allowance(s, s->batch.line_numbers[next])) ||
            !print_new_rows(s, &next)) {
            return false;
        }
    }
    return true;
}

static bool take_all(sieve *s) {
    key_input source = s->job->source;
    source.every_row = true;
    source.watch = s->out.watch;
    g_autoptr(key_reader) reader = key_reader_open(&source);
    if (!reader) {
        return false;
    }
    start_catching_signals();
    reading progress = reading_start_beside_output(source.path);
    do {
        if (!key_reader_next(reader, &s->batch) || !take_batch(s)) {
            return false;
        }
        reading_advance(&progress, &s->batch);
    } while (s->batch.keys.count > 0);
    return true;
}

bool run_sieve(sieve_job *job, int *stop_signal) {
    g_autofree sieve *s = g_new0(sieve, 1);
    s->job = job;
    s->capacity = capacity_at(job->filter, job->fpr);
    s->next_save = now_seconds() + job->seconds_between_saves;
    s->out.watch = (watcher){save_if_due, s};
    /* A pipe takes so much whole or not at all, so stopping leaves no half row in it. */
    struct stat info;
    bool piped = fstat(STDOUT_FILENO, &info) == 0 && S_ISFIFO(info.st_mode);
    s->out.limit = piped ? PIPE_BUF : OUTPUT_BYTES;
    bool finished = take_all(s);
    setitimer(ITIMER_REAL, &(struct itimerval){0}, nullptr);
    *stop_signal = caught_signal;
    /* A program that quit early has left rows unread. To repeat them is better than to lose them.
     */
    if (s->out.closed && !caught_signal) {
        return fail(
            "the next program stopped reading, so %s was not saved, and the lines since its "
            "last save will come again",
            job->file->path);
    }
    return save(s) && finished;
}
