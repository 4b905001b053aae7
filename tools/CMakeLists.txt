add_library(blockbloom_tools STATIC
  bench.c benchmark_flags.c command.c compare.c csv.c export.c journal.c key_options.c progress.c
  runs.c slice.c summary.c targets.c)
target_include_directories(blockbloom_tools PUBLIC .)
target_link_libraries(blockbloom_tools PUBLIC blockbloom_bench)

add_executable(blockbloom_command main.c)
set_target_properties(blockbloom_command PROPERTIES OUTPUT_NAME blockbloom)
target_link_libraries(blockbloom_command PRIVATE blockbloom_tools)
