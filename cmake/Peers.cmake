# Adds the peers that are installed to blockbloom_bench, and lists them in peers_found.
option(BLOCKBLOOM_PEERS "Build adapters for the peers that are installed" ON)
set(peers_found)

# Inlined code gets the widest vectors of the building machine, as its user would give it.
if(BLOCKBLOOM_X86_64)
  set(default_flags -march=x86-64-v3)
  include(CheckCSourceRuns)
  if(BLOCKBLOOM_PEERS AND NOT CMAKE_CROSSCOMPILING)
    check_c_source_runs("int main(void) { return !__builtin_cpu_supports(\"avx512vbmi\"); }"
      BLOCKBLOOM_HOST_HAS_AVX512)
  endif()
  if(BLOCKBLOOM_HOST_HAS_AVX512)
    set(default_flags "-march=x86-64-v4 -mtune=native")
  endif()
endif()
set(BLOCKBLOOM_PEER_FLAGS "${default_flags}" CACHE STRING "The CPU flags for subjects that are inlined")
separate_arguments(peer_flags UNIX_COMMAND "${BLOCKBLOOM_PEER_FLAGS}")
if(BLOCKBLOOM_PEER_FLAGS MATCHES "x86-64-v4")
  target_compile_definitions(blockbloom_bench PRIVATE PEERS_NEED_AVX512)
endif()
set_source_files_properties(subjects/inline.c PROPERTIES COMPILE_OPTIONS "${peer_flags}")

if(NOT BLOCKBLOOM_PEERS)
  return()
endif()

find_path(LIBBLOOM_INCLUDE_DIR bloom.h)
find_library(LIBBLOOM_LIBRARY bloom)
if(LIBBLOOM_INCLUDE_DIR AND LIBBLOOM_LIBRARY)
  target_sources(blockbloom_bench PRIVATE subjects/peers/libbloom.c)
  target_include_directories(blockbloom_bench SYSTEM PRIVATE ${LIBBLOOM_INCLUDE_DIR})
  target_link_libraries(blockbloom_bench PRIVATE ${LIBBLOOM_LIBRARY})
  target_compile_definitions(blockbloom_bench PRIVATE HAVE_LIBBLOOM)
  list(APPEND peers_found libbloom)
endif()

set(BOOST_ROOT "" CACHE PATH "Where Boost 1.90 or later is installed")
find_path(BOOST_BLOOM_INCLUDE_DIR boost/bloom.hpp HINTS ${BOOST_ROOT} PATH_SUFFIXES include)
if(NOT BOOST_BLOOM_INCLUDE_DIR)
  return()
endif()
file(STRINGS ${BOOST_BLOOM_INCLUDE_DIR}/boost/version.hpp boost_version REGEX "define BOOST_VERSION ")
string(REGEX MATCH "[0-9]+" boost_version "${boost_version}")
math(EXPR boost_minor "${boost_version} / 100 - 1000")
if(boost_minor LESS 90)
  message(STATUS "Boost 1.${boost_minor} has no bulk Bloom operations; 1.90 is needed")
  return()
endif()

# As a system folder it gives no warnings, but naming the standard one breaks the C++ headers.
if(NOT BOOST_BLOOM_INCLUDE_DIR IN_LIST CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
  set(boost_include -isystem ${BOOST_BLOOM_INCLUDE_DIR})
endif()

# Each compiler suits some of Boost's filters far better than the other, so both build them all.
find_program(PEER_COMPILER_gcc g++)
find_program(PEER_COMPILER_clang clang++)
foreach(compiler gcc clang)
  if(NOT PEER_COMPILER_${compiler})
    continue()
  endif()
  add_custom_command(OUTPUT boost_${compiler}.o DEPFILE boost_${compiler}.d
    COMMAND ${PEER_COMPILER_${compiler}} -std=c++17 -O3 -DNDEBUG -fPIC ${peer_flags}
            -DPEER_COMPILER=${compiler} -I${PROJECT_SOURCE_DIR}/include -I${CMAKE_CURRENT_SOURCE_DIR}
            ${boost_include}
            -MMD -MF boost_${compiler}.d -c ${CMAKE_CURRENT_SOURCE_DIR}/subjects/peers/boost.cpp
            -o ${CMAKE_CURRENT_BINARY_DIR}/boost_${compiler}.o
    DEPENDS subjects/peers/boost.cpp COMMENT "Building Boost.Bloom with ${compiler}" VERBATIM)
  target_sources(blockbloom_bench PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/boost_${compiler}.o)
  string(TOUPPER ${compiler} upper)
  target_compile_definitions(blockbloom_bench PRIVATE HAVE_BOOST_${upper})
  execute_process(COMMAND ${PEER_COMPILER_${compiler}} -dumpversion OUTPUT_VARIABLE compiler_version
    OUTPUT_STRIP_TRAILING_WHITESPACE)
  list(APPEND peers_found
    "Boost 1.${boost_minor} (${compiler} ${compiler_version} -O3 ${BLOCKBLOOM_PEER_FLAGS})")
endforeach()
