#include "timed_loop.h"

#include <benchmark/benchmark.h>

struct timed_loop {
    benchmark::State &state;
};

namespace {

bool any_failed = false; // Google Benchmark reports an error, but would still exit with 0

} // namespace

void loop_register(const char *name, void (*body)(timed_loop *, const void *, size_t),
                   const void *what, size_t size) {
    auto run = [=](benchmark::State &state) {
        timed_loop loop{state};
        body(&loop, what, size);
    };
    // Real time, since some calls wait for a disk or for another thread.
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library's registry owns it
    benchmark::RegisterBenchmark(name, run)->UseRealTime();
}

bool loop_goes_on(timed_loop *loop) {
    return loop->state.KeepRunning();
}

void loop_pause(timed_loop *loop) {
    loop->state.PauseTiming();
}

void loop_resume(timed_loop *loop) {
    loop->state.ResumeTiming();
}

void loop_count_keys(timed_loop *loop, size_t keys, size_t matches) {
    using benchmark::Counter;
    loop->state.counters["per_key"] =
        Counter(static_cast<double>(keys), Counter::kIsIterationInvariantRate | Counter::kInvert);
    loop->state.counters["matches"] = static_cast<double>(matches);
}

void loop_fail(timed_loop *loop, const char *why) {
    any_failed = true;
    loop->state.SkipWithError(why);
}

void loops_describe(const char *key, const char *value) {
    benchmark::AddCustomContext(key, value);
}

int loops_run(int argc, char **argv) {
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv)) {
        return 2;
    }
    const size_t selected = benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
    return selected == 0 ? 2 : any_failed ? 1 : 0;
}
