#include "change.h"

#include <math.h>

change judge_change(const record *before, const record *after, double allowed) {
    interval time = ratio_interval(after->ns_per_key, before->ns_per_key);
    change c = {time, after->control_ns.value / before->control_ns.value, time, CHANGE_NONE};
    if (!isnan(c.host)) {
        c.code = (interval){time.value / c.host, time.low / c.host, time.high / c.host};
    }
    bool doubted = *before->unstable || *after->unstable;
    if (c.code.low > 1 && c.code.value > 1 + allowed) {
        c.verdict = doubted && c.code.low <= 1 + allowed ? CHANGE_UNSURE : CHANGE_FAILS;
    } else if (ratio_separates(c.code) && c.code.value > 1) {
        c.verdict = CHANGE_SLOWER;
    } else if (ratio_separates(time) && time.value > 1) {
        c.verdict = CHANGE_HOST;
    } else if (ratio_separates(c.code)) {
        c.verdict = CHANGE_FASTER;
    }
    return c;
}
