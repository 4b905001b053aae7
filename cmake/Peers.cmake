# Compiles the files of subjects into blockbloom_bench, some of them several times, and lists those
# builds in builds.inc for the registry. The peers that are installed go in peers_found.
option(BLOCKBLOOM_PEERS "Build adapters for the peers that are installed" ON)
set(peers_found)
set(builds)

# Inlined code gets the widest vectors of the building machine, as its user would give it.
set(flags_avx2 -march=x86-64-v3)
if(BLOCKBLOOM_X86_64)
  set(default_flags ${flags_avx2})
  include(CheckCSourceRuns)
  if(NOT CMAKE_CROSSCOMPILING)
    check_c_source_runs("int main(void) { return !__builtin_cpu_supports(\"avx512vbmi\"); }"
      BLOCKBLOOM_HOST_HAS_AVX512)
  endif()
  if(BLOCKBLOOM_HOST_HAS_AVX512)
    set(default_flags "-march=x86-64-v4 -mtune=native")
  endif()
endif()
set(BLOCKBLOOM_PEER_FLAGS "${default_flags}" CACHE STRING "The CPU flags for subjects that are inlined")
separate_arguments(flags_widest UNIX_COMMAND "${BLOCKBLOOM_PEER_FLAGS}")

# Beside AVX-512 there is a build for AVX2, so that one run can hold every subject to either.
set(tuned_sets widest)
execute_process(COMMAND ${CMAKE_C_COMPILER} ${flags_widest} -dM -E -x c /dev/null
  OUTPUT_VARIABLE macros ERROR_VARIABLE complaint RESULT_VARIABLE failed)
if(failed)
  message(FATAL_ERROR "BLOCKBLOOM_PEER_FLAGS: ${complaint}")
elseif(macros MATCHES __AVX512F__)
  list(APPEND tuned_sets avx2)
  set(avx2_set avx2)
elseif(macros MATCHES __AVX2__)
  set(avx2_set widest)
endif()
set(all_sets ${tuned_sets})
if(flags_widest)
  list(APPEND all_sets plain)
endif()

macro(list_build name has_backends has_compilers)
  string(APPEND builds "BUILD(${name}, ${has_backends}, ${has_compilers})\n")
endmacro()

# Compiles a file like the rest of the project, with these further flags.
function(build_subjects name source)
  add_library(${name} OBJECT ${source})
  target_compile_options(${name} PRIVATE ${ARGN})
  target_compile_definitions(${name} PRIVATE BUILD_NAME=${name})
  target_link_libraries(${name} PRIVATE blockbloom_records)
  target_sources(blockbloom_bench PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()

# Compiles a file with the given compiler and flags alone.
function(build_subjects_with compiler name source)
  set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
  add_custom_command(OUTPUT ${object} DEPFILE ${name}.d
    COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${compiler} -O3 -DNDEBUG -fPIC ${ARGN} -DBUILD_NAME=${name}
            -I${PROJECT_SOURCE_DIR}/include -I${CMAKE_CURRENT_SOURCE_DIR}
            -MMD -MF ${name}.d -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${object}
    DEPENDS ${source} COMMENT "Building ${name}" VERBATIM)
  target_sources(blockbloom_bench PRIVATE ${object})
endfunction()

# The name of a compiler does not tell its family: on macOS and some other systems, gcc is clang.
function(is_recent_compiler accepted program)
  execute_process(COMMAND ${program} -dM -E -x c /dev/null OUTPUT_VARIABLE macros ERROR_QUIET)
  set(found "")
  if(macros MATCHES "__clang_major__ ([0-9]+)")
    set(found Clang)
  elseif(macros MATCHES "__GNUC__ ([0-9]+)")
    set(found GNU)
  endif()
  if(NOT found STREQUAL family OR CMAKE_MATCH_1 LESS least_${family})
    set(${accepted} FALSE PARENT_SCOPE)
  endif()
endfunction()

# Sets `result` to the first of the programs that is a recent compiler of that family, GNU or Clang.
function(find_compiler result family)
  find_program(PEER_COMPILER_${result} NAMES ${ARGN} VALIDATOR is_recent_compiler)
  if(PEER_COMPILER_${result})
    set(${result} ${PEER_COMPILER_${result}} PARENT_SCOPE)
  endif()
endfunction()

if(BLOCKBLOOM_PEERS AND NOT CMAKE_CROSSCOMPILING)
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    find_compiler(other_compiler Clang clang clang-${least_Clang})
  else()
    find_compiler(other_compiler GNU gcc gcc-${least_GNU})
  endif()
endif()

file(GLOB baselines CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} subjects/baselines/*.c)
list(REMOVE_ITEM baselines subjects/baselines/floor.c)
foreach(source IN LISTS baselines)
  get_filename_component(stem ${source} NAME_WE)
  build_subjects(subjects_${stem} ${source} "-DBUILD_BACKEND=\"plain\"")
  list_build(subjects_${stem} false false)
endforeach()
foreach(set IN LISTS all_sets)
  build_subjects(subjects_floor_${set} subjects/baselines/floor.c ${flags_${set}})
  list_build(subjects_floor_${set} true false)
endforeach()

# Only clang vectorises a rival's one-key loop, which can halve its time beyond the caches.
file(GLOB rivals CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} subjects/rivals/*.c)
foreach(source IN LISTS rivals)
  get_filename_component(stem ${source} NAME_WE)
  foreach(set IN LISTS all_sets)
    if(other_compiler AND CMAKE_C_COMPILER_ID STREQUAL "GNU" AND NOT set STREQUAL "plain")
      build_subjects_with(${other_compiler} subjects_${stem}_${set} ${source}
        -std=c23 ${flags_${set}} ${GLIB_CFLAGS})
    else()
      build_subjects(subjects_${stem}_${set} ${source} ${flags_${set}})
    endif()
    list_build(subjects_${stem}_${set} true true)
  endforeach()
endforeach()

# Each compiler suits some inlined filters far better than the other, so both build them all.
foreach(set IN LISTS tuned_sets)
  build_subjects(subjects_inline_${set} subjects/inline.c ${flags_${set}})
  list_build(subjects_inline_${set} true true)
  if(other_compiler)
    build_subjects_with(${other_compiler} subjects_inline_other_${set} subjects/inline.c
      -std=c23 ${flags_${set}})
    list_build(subjects_inline_other_${set} true true)
  endif()
endforeach()

if(BLOCKBLOOM_PEERS)
  find_path(LIBBLOOM_INCLUDE_DIR bloom.h)
  find_library(LIBBLOOM_LIBRARY bloom)
  set(BOOST_ROOT "" CACHE PATH "Where Boost 1.90 or later is installed")
  find_path(BOOST_BLOOM_INCLUDE_DIR boost/bloom.hpp HINTS ${BOOST_ROOT} PATH_SUFFIXES include)
endif()

if(BLOCKBLOOM_PEERS AND LIBBLOOM_INCLUDE_DIR AND LIBBLOOM_LIBRARY)
  build_subjects(subjects_libbloom subjects/peers/libbloom.c "-DBUILD_BACKEND=\"system\"")
  list_build(subjects_libbloom false false)
  target_include_directories(subjects_libbloom SYSTEM PRIVATE ${LIBBLOOM_INCLUDE_DIR})
  target_link_libraries(blockbloom_bench PRIVATE ${LIBBLOOM_LIBRARY})
  list(APPEND peers_found libbloom)
endif()

set(boost_compilers)
if(BLOCKBLOOM_PEERS AND BOOST_BLOOM_INCLUDE_DIR)
  file(STRINGS ${BOOST_BLOOM_INCLUDE_DIR}/boost/version.hpp boost_version REGEX "define BOOST_VERSION ")
  string(REGEX MATCH "[0-9]+" boost_version "${boost_version}")
  math(EXPR boost_minor "${boost_version} / 100 - 1000")
  if(boost_minor LESS 90)
    message(STATUS "Boost 1.${boost_minor} has no bulk Bloom operations; 1.90 is needed")
  else()
    find_compiler(cxx_gcc GNU g++ g++-${least_GNU})
    find_compiler(cxx_clang Clang clang++ clang++-${least_Clang} g++)
    set(boost_compilers gcc clang)
  endif()
  # As a system folder it gives no warnings, but naming the standard one breaks the C++ headers.
  if(NOT BOOST_BLOOM_INCLUDE_DIR IN_LIST CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
    set(boost_include -isystem ${BOOST_BLOOM_INCLUDE_DIR})
  endif()
endif()
foreach(compiler IN LISTS boost_compilers)
  if(NOT cxx_${compiler})
    continue()
  endif()
  execute_process(COMMAND ${cxx_${compiler}} -dumpversion OUTPUT_VARIABLE compiler_version
    OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(flag_sets)
  foreach(set IN LISTS tuned_sets)
    set(flags ${flags_${set}})
    # Without this, gcc copies an unaligned block through the stack in halves, and is 6x slower.
    if(compiler STREQUAL "gcc" AND set STREQUAL "${avx2_set}")
      list(APPEND flags -mmove-max=256)
    endif()
    build_subjects_with(${cxx_${compiler}} subjects_boost_${compiler}_${set}
      subjects/peers/boost.cpp -std=c++23 ${flags} ${boost_include})
    list_build(subjects_boost_${compiler}_${set} true true)
    list(JOIN flags " " flags)
    list(APPEND flag_sets "${flags}")
  endforeach()
  list(JOIN flag_sets " or " flag_sets)
  list(APPEND peers_found "Boost 1.${boost_minor} (${compiler} ${compiler_version} -O3 ${flag_sets})")
endforeach()

file(CONFIGURE OUTPUT builds.inc CONTENT "${builds}")
