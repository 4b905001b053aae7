blockbloom_require(hwloc HEADER hwloc.h LIBRARY hwloc DEBIAN libhwloc-dev BREW hwloc)
blockbloom_require(jansson HEADER jansson.h LIBRARY jansson DEBIAN libjansson-dev BREW jansson)
blockbloom_require(csv HEADER csv.h LIBRARY csv DEBIAN libcsv-dev BREW libcsv)
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(GLIB QUIET IMPORTED_TARGET GLOBAL glib-2.0>=2.68)
endif()
if(NOT GLIB_FOUND)
  message(FATAL_ERROR "GLib 2.68 or later was not found. "
    "Install libglib2.0-dev and pkg-config (Debian, Ubuntu) or glib and pkgconf (Homebrew).")
endif()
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

# Reading and writing results needs no harness.
file(GLOB records CONFIGURE_DEPENDS base/*.c records/*.c)
add_library(blockbloom_records STATIC ${records} ../common/replace.c)
target_include_directories(blockbloom_records PUBLIC . PRIVATE ../common)
target_link_libraries(blockbloom_records PUBLIC
  blockbloom blockbloom_dep_csv blockbloom_dep_jansson blockbloom_dep_xxhash PkgConfig::GLIB m)

file(GLOB sources CONFIGURE_DEPENDS harness/*.c harness/*.cpp keys/*.c measure/*.c plan/*.c
  subjects/*.c)
list(FILTER sources EXCLUDE REGEX subjects/inline.c$) # cmake/Peers.cmake builds the subjects
add_library(blockbloom_bench STATIC ${sources})
add_dependencies(blockbloom_bench blockbloom_commit)
target_include_directories(blockbloom_bench PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(blockbloom_bench
  PUBLIC blockbloom_records blockbloom_dep_hwloc
  PRIVATE benchmark::benchmark blockbloom_dep_simde ${CMAKE_DL_LIBS})

include(${PROJECT_SOURCE_DIR}/cmake/Peers.cmake)
list(JOIN peers_found ", " peers_found)
message(STATUS "Peers: ${peers_found}")
set_source_files_properties(harness/runner.cpp PROPERTIES COMPILE_DEFINITIONS
  BENCHMARK_PACKAGE_VERSION="${benchmark_VERSION}")
set_property(SOURCE plan/session.c PROPERTY COMPILE_DEFINITIONS
  "BLOCKBLOOM_COMPILER=\"${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}\""
  "BLOCKBLOOM_PEERS=\"${peers_found}\"" BLOCKBLOOM_OPTIMISED=$<NOT:$<CONFIG:Debug>>)

file(GLOB sources CONFIGURE_DEPENDS calls/*.c)
add_executable(time_calls ${sources})
target_compile_definitions(time_calls PRIVATE BLOCKBLOOM_OPTIMISED=$<NOT:$<CONFIG:Debug>>)
target_link_libraries(time_calls PRIVATE blockbloom_bench)
