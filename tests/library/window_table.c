/* Works out the table in src/sizing/window.c, and prints its rows.
 *
 * By inclusion and exclusion, a probe passes with the chance that is the sum, over the subsets of
 * its eight bits, of (-1)^size times the chance that every key misses the whole subset. Only the
 * byte of each bit matters, so 5^8 terms cover every probe: a word gives no bit, or one in one of
 * its four bytes. The terms nearly cancel, hence long double. */
#include <math.h>
#include <stdio.h>

enum { WORDS = 8, BYTES = 32, REACH = BYTES - 1, TERMS = 390625, KNOTS = 22, ZONES = 3 };

/* Keys start at any of a zone's `starts` bytes, and the probe at one from `first` to `last`. */
static const struct {
    int starts, first, last;
} zones[ZONES] = {{2 * REACH + 1, REACH, REACH}, {2 * REACH, 0, REACH - 1}, {BYTES + 1, 0, BYTES}};

/* The chance that a key which starts `shift` bytes after the probe sets one of these bits. */
static long double hit_chance(const int *bytes, int count, int shift) {
    long double miss = 1;
    for (int i = 0; i < count; i++) {
        int byte = bytes[i] - shift;
        if (byte >= 0 && byte < BYTES) {
            int shares_word = i + 1 < count && (bytes[i + 1] - shift) / 4 == byte / 4;
            miss *= 1 - (1 + shares_word) / 32.0L;
            i += shares_word;
        }
    }
    return 1 - miss;
}

/* Adds weight * miss^load for the loads 1, 2, 3, 4, 6, 8, 12, 16, ... */
static void add_powers(long double *sums, long double weight, long double miss) {
    sums[0] += weight * miss;
    for (int knot = 1; knot < KNOTS; knot += 2) {
        long double square = miss * miss;
        sums[knot] += weight * square;
        if (knot + 1 < KNOTS) {
            sums[knot + 1] += weight * square * miss;
        }
        miss = square;
    }
}

static void add_term(int term, long double passes[ZONES][KNOTS]) {
    int bytes[WORDS], count = 0;
    for (int word = 0; word < WORDS; word++, term /= 5) {
        if (term % 5) {
            bytes[count++] = 4 * word + term % 5 - 1;
        }
    }
    long double hits_before[2 * REACH + 2] = {0}, weight = powl(-0.25L, count);
    for (int i = 0; i <= 2 * REACH; i++) {
        hits_before[i + 1] = hits_before[i] + hit_chance(bytes, count, i - REACH);
    }
    for (int zone = 0; zone < ZONES; zone++) {
        int starts = zones[zone].starts, probes = zones[zone].last - zones[zone].first + 1;
        for (int probe = zones[zone].first; probe <= zones[zone].last; probe++) {
            int from = probe < REACH ? REACH - probe : 0;
            int to = starts - probe <= REACH ? REACH + starts - probe : 2 * REACH + 1;
            add_powers(passes[zone], weight / probes,
                       1 - (hits_before[to] - hits_before[from]) / starts);
        }
    }
}

/* Sums by fifths, so that terms cancel before their rounding errors can pile up. */
// NOLINTNEXTLINE(misc-no-recursion)
static void add_terms(int first, int count, long double passes[ZONES][KNOTS]) {
    if (count == 1) {
        add_term(first, passes);
        return;
    }
    long double part[ZONES][KNOTS] = {{0}};
    for (int i = 0; i < 5; i++) {
        add_terms(first + i * count / 5, count / 5, part);
    }
    for (int i = 0; i < ZONES * KNOTS; i++) {
        passes[i / KNOTS][i % KNOTS] += part[i / KNOTS][i % KNOTS];
    }
}

int main(void) {
    long double passes[ZONES][KNOTS] = {{0}};
    add_terms(0, TERMS, passes);
    for (int zone = 0; zone < ZONES; zone++) {
        for (int knot = 0; knot < KNOTS; knot++) {
            int load = knot == 0 ? 1 : (knot % 2 ? 2 : 3) << (knot - 1) / 2;
            long double strength =
                -log1pl(-powl(passes[zone][knot], 1.0L / (long double)WORDS)) / load;
            printf("%.5Lf%s", logl(strength), knot + 1 < KNOTS ? ", " : "\n");
        }
    }
    return 0;
}
