blockbloom_require(hwloc HEADER hwloc.h LIBRARY hwloc DEBIAN libhwloc-dev BREW hwloc)
blockbloom_require(jansson HEADER jansson.h LIBRARY jansson DEBIAN libjansson-dev BREW jansson)
find_package(benchmark 1.6.1 CONFIG QUIET)
if(NOT benchmark_FOUND)
  message(FATAL_ERROR "Google Benchmark 1.6.1 or later was not found. "
    "Install libbenchmark-dev (Debian, Ubuntu) or google-benchmark (Homebrew).")
endif()

# Checked on every build, so that results name the commit that was really measured.
add_custom_target(blockbloom_commit
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/commit.h
          -P ${PROJECT_SOURCE_DIR}/cmake/WriteCommit.cmake
  BYPRODUCTS commit.h VERBATIM)

add_library(blockbloom_bench STATIC
  accuracy.c axis_values.c instance.c key_file.c lines.c measure.c presets.c record.c results.c
  session.c stats.c stream.c subject.c support.c sweep.c units.c workload.c
  harness/machine.c harness/runner.cpp harness/topology.c
  peers/bare_array.c peers/floor.c peers/hash_only.c peers/inline.c peers/library.c
  peers/scalar_loop.c peers/textbook.c)
add_dependencies(blockbloom_bench blockbloom_commit)
set_target_properties(blockbloom_bench PROPERTIES CXX_STANDARD 17)
target_include_directories(blockbloom_bench PUBLIC . PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(blockbloom_bench
  PUBLIC blockbloom blockbloom_dep_jansson blockbloom_dep_hwloc blockbloom_dep_xxhash m
  PRIVATE benchmark::benchmark)

include(${PROJECT_SOURCE_DIR}/cmake/Peers.cmake)
list(JOIN peers_found ", " peers_found)
message(STATUS "Peers: ${peers_found}")
set_source_files_properties(harness/runner.cpp PROPERTIES COMPILE_DEFINITIONS
  BENCHMARK_PACKAGE_VERSION="${benchmark_VERSION}")
set_property(SOURCE session.c PROPERTY COMPILE_DEFINITIONS
  "BLOCKBLOOM_COMPILER=\"${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}\""
  "BLOCKBLOOM_PEERS=\"${peers_found}\"" BLOCKBLOOM_OPTIMISED=$<NOT:$<CONFIG:Debug>>)

add_executable(storage_speed storage_speed.c)
target_link_libraries(storage_speed PRIVATE blockbloom_bench)
