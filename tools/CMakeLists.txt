add_library(blockbloom_tools STATIC
  bench.c compare.c export.c pick.c report.c size.c targets.c
  benchmark_flags.c command.c csv.c journal.c key_options.c progress.c runs.c slice.c summary.c
  choose/advice.c choose/candidates.c choose/curve.c choose/from_file.c choose/shortlist.c
  report/chart.c report/density_figures.c report/figures.c report/findings.c report/gnuplot.c
  report/markup.c report/page.c report/winner_map.c)
target_include_directories(blockbloom_tools PUBLIC .)
target_link_libraries(blockbloom_tools PUBLIC blockbloom_bench)

add_executable(blockbloom_command main.c)
set_target_properties(blockbloom_command PROPERTIES OUTPUT_NAME blockbloom)
target_link_libraries(blockbloom_command PRIVATE blockbloom_tools)
