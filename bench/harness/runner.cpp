#include "runner.h"

#include <benchmark/benchmark.h>
#include <exception>
#include <string>
#include <vector>

namespace {

void run_body(benchmark::State &state, const runner_job *job) {
    while (state.KeepRunning()) {
        job->body(job->context, static_cast<unsigned>(state.thread_index()));
    }
}

struct collector : benchmark::BenchmarkReporter {
    bool ran = false;

    bool ReportContext(const Context & /*context*/) override {
        return true;
    }
    void ReportRuns(const std::vector<Run> &runs) override {
        ran = ran || !runs.empty();
    }
};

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

const char *runner_run(const runner_job *job) {
    [[maybe_unused]] static const bool ready = ignore_environment();
    try {
        // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library's registry owns it
        auto *registered = benchmark::RegisterBenchmark(job->name, run_body, job);
        registered->Threads(static_cast<int>(job->threads))->Iterations(1)->Repetitions(1);
        collector reporter;
        benchmark::RunSpecifiedBenchmarks(&reporter, ".");
        benchmark::ClearRegisteredBenchmarks();
        return reporter.ran ? nullptr : "it reported no run";
    } catch (const std::exception &error) {
        static std::string message;
        message = error.what();
        return message.c_str();
    }
}

const char *runner_version(void) {
    return BENCHMARK_PACKAGE_VERSION;
}
