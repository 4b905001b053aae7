cmake_minimum_required(VERSION 3.21)

file(STRINGS include/blockbloom.h version_line REGEX "define BB_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(blockbloom VERSION ${version} LANGUAGES C
        DESCRIPTION "Bloom filters that answer from one cache line")

option(BLOCKBLOOM_BUILD_TOOLS "Build the blockbloom command" ${PROJECT_IS_TOP_LEVEL})
option(BLOCKBLOOM_BUILD_TESTS "Build the tests" OFF)
option(BLOCKBLOOM_INSTALL "Generate install rules" ${PROJECT_IS_TOP_LEVEL})
option(BLOCKBLOOM_STRICT "Treat strict warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_compile_definitions(_DEFAULT_SOURCE _DARWIN_C_SOURCE)
# gcc's -Og cannot do the inlining that xxHash 0.8.1 and the timed loops insist on.
if(CMAKE_C_FLAGS MATCHES "-Og" OR CMAKE_C_FLAGS_DEBUG MATCHES "-Og")
  add_compile_definitions(XXH_NO_INLINE_HINTS=1 NO_FORCED_INLINING)
endif()
if(BLOCKBLOOM_STRICT)
  add_compile_options(-Werror -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wvla -Wformat=2
    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
endif()

include(GNUInstallDirs)
include(cmake/Require.cmake)
include(cmake/Library.cmake)

if(BLOCKBLOOM_BUILD_TOOLS)
  enable_language(CXX)
  add_subdirectory(bench)
  add_subdirectory(tools)
endif()
if(BLOCKBLOOM_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(BLOCKBLOOM_INSTALL)
  include(cmake/Install.cmake)
endif()
