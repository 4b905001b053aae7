#include "runner.h"

#include <benchmark/benchmark.h>
#include <exception>
#include <string>
#include <vector>

namespace {

// Threaded times and rates change meaning between versions. Plain counters are summed in all of
// them, so only thread 0 publishes.
void run_body(benchmark::State &state, const runner_job *job) {
    while (state.KeepRunningBatch(state.max_iterations)) {
        const auto thread = static_cast<unsigned>(state.thread_index());
        const timing span =
            job->body(job->context, thread, static_cast<uint64_t>(state.max_iterations));
        state.SetIterationTime(span.seconds);
        if (thread == 0) {
            state.counters["seconds"] = span.seconds;
            state.counters["keys"] = span.keys;
            state.counters["each"] = static_cast<double>(span.iterations);
        }
    }
}

struct collector : benchmark::BenchmarkReporter {
    timing result{};

    bool ReportContext(const Context & /*context*/) override {
        return true;
    }
    void ReportRuns(const std::vector<Run> &runs) override {
        for (const Run &run : runs) {
            if (run.run_type == Run::RT_Iteration && run.counters.count("keys") != 0) {
                result = {run.counters.at("seconds"), run.counters.at("keys"),
                          static_cast<uint64_t>(run.counters.at("each"))};
            }
        }
    }
};

// Returns how many arguments the library left unread.
int initialize(const char *flag) {
    static char program[] = "blockbloom"; // the library keeps this pointer
    std::string copy = flag ? flag : "";
    char *arguments[] = {program, copy.data(), nullptr};
    int count = flag ? 2 : 1;
    benchmark::Initialize(&count, arguments);
    return count - 1;
}

// The library also reads its flags from BENCHMARK_* variables, which would change what is run
// without a trace in the results. A version that lacks one of these leaves it unread.
bool ignore_environment() {
    static const char *const settings[] = {"color=false",       "display_aggregates_only=false",
                                           "dry_run=false",     "enable_random_interleaving=false",
                                           "format=console",    "list_tests=false",
                                           "min_warmup_time=0", "out=",
                                           "out_format=json",   "perf_counters=",
                                           "repetitions=1",     "report_aggregates_only=false",
                                           "time_unit=ns"};
    std::vector<std::string> flags;
    for (const char *setting : settings) {
        flags.push_back(std::string("--benchmark_") + setting);
    }
    static char program[] = "blockbloom"; // the library keeps this pointer
    std::vector<char *> arguments = {program};
    for (std::string &flag : flags) {
        arguments.push_back(flag.data());
    }
    int count = static_cast<int>(arguments.size());
    arguments.push_back(nullptr);
    benchmark::Initialize(&count, arguments.data());
    return true;
}

} // namespace

bool runner_take_flag(const char *flag) {
    return initialize(flag) == 0;
}

const char *runner_run(const runner_job *job, timing *result) {
    static const bool ready = ignore_environment();
    (void)ready;
    try {
        // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library's registry owns it
        auto *registered = benchmark::RegisterBenchmark(job->name, run_body, job);
        registered->Threads(static_cast<int>(job->threads))->UseManualTime()->Repetitions(1);
        if (job->iterations != 0) {
            registered->Iterations(static_cast<benchmark::IterationCount>(job->iterations));
        } else {
            registered->MinTime(job->min_seconds);
        }
        collector reporter;
        benchmark::RunSpecifiedBenchmarks(&reporter, ".");
        benchmark::ClearRegisteredBenchmarks();
        *result = reporter.result;
        return result->seconds > 0 ? nullptr : "it reported no run";
    } catch (const std::exception &error) {
        static std::string message;
        message = error.what();
        return message.c_str();
    }
}

const char *runner_version(void) {
    return BENCHMARK_PACKAGE_VERSION;
}
