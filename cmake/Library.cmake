# The static and shared libraries, from one set of objects.
include(${CMAKE_CURRENT_LIST_DIR}/Backends.cmake)
blockbloom_require(xxhash HEADER xxhash.h DEBIAN libxxhash-dev BREW xxhash)
blockbloom_require(simde HEADER simde/x86/sse2.h DEBIAN libsimde-dev BREW simde)

# Batches keep several pages of scratch on the stack, and must not jump a thread's guard page.
include(CheckCCompilerFlag)
check_c_compiler_flag("-Werror -fstack-clash-protection" BLOCKBLOOM_HAS_STACK_PROBES)
if(BLOCKBLOOM_HAS_STACK_PROBES)
  set(stack_probes -fstack-clash-protection)
endif()

set(library_objects)
function(blockbloom_objects name)
  add_library(${name} OBJECT ${ARGN})
  target_include_directories(${name} PRIVATE include src common)
  target_link_libraries(${name} PRIVATE blockbloom_dep_xxhash blockbloom_dep_simde)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
  target_compile_definitions(${name} PRIVATE $<$<CONFIG:Debug>:BB_DEBUG_BUILD>)
  # Whatever the parent project's build type, it links the code that was measured.
  target_compile_options(${name} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O3> -fno-semantic-interposition
    ${stack_probes})
  # Some of the loops that ask to be unrolled have a constant length in only some of their copies.
  target_compile_options(${name} PRIVATE $<$<C_COMPILER_ID:Clang,AppleClang>:-Wno-pass-failed>)
  set(library_objects ${library_objects} $<TARGET_OBJECTS:${name}> PARENT_SCOPE)
endfunction()

file(GLOB core CONFIGURE_DEPENDS common/*.c src/*.c src/builder/*.c src/kernel/*.c src/keys/*.c src/sizing/*.c src/storage/*.c)
list(FILTER core EXCLUDE REGEX "/(arrays|bulk|solver)\\.c$")
blockbloom_objects(blockbloom_core ${core})

# A layout's file is compiled twice for each backend: for one key a call, and for batches.
file(GLOB layouts CONFIGURE_DEPENDS src/layouts/*.c)
foreach(backend IN LISTS backends)
  blockbloom_objects(blockbloom_${backend}_key ${layouts})
  blockbloom_objects(blockbloom_${backend}_batch ${layouts})
  blockbloom_objects(blockbloom_${backend}_bulk src/kernel/arrays.c src/kernel/bulk.c
    src/builder/solver.c)
  foreach(part key batch bulk)
    target_compile_options(blockbloom_${backend}_${part} PRIVATE ${backend_flags_${backend}})
    target_compile_definitions(blockbloom_${backend}_${part} PRIVATE
      BB_BACKEND=${backend} BB_BACKEND_HEADER="${backend}.h")
  endforeach()
  target_compile_definitions(blockbloom_${backend}_batch PRIVATE BB_BATCH=${hash_lanes_${backend}})
  # The kernels choose what is vector code; a compiler's guesses only add shuffles to them.
  # They also choose what to unroll, and which loops to copy for a constant.
  foreach(part key batch)
    target_compile_options(blockbloom_${backend}_${part} PRIVATE
      -fno-tree-vectorize -fno-tree-slp-vectorize
      "$<$<C_COMPILER_ID:GNU>:-fno-peel-loops;-fno-unswitch-loops>")
  endforeach()
  target_compile_options(blockbloom_${backend}_key PRIVATE -falign-functions=64)
endforeach()

# Packing its scalar stores into vectors would put shuffles into its chains.
set_source_files_properties(src/builder/solver.c PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
target_compile_definitions(blockbloom_portable_key PRIVATE BB_EXPORTS_SPEC)

add_library(blockbloom STATIC ${library_objects})
add_library(blockbloom_shared SHARED ${library_objects})
# New options take the room that the public structs reserve, so SOVERSION stays.
set_target_properties(blockbloom_shared PROPERTIES OUTPUT_NAME blockbloom EXPORT_NAME shared
  VERSION 2.0.0 SOVERSION 2)
foreach(library blockbloom blockbloom_shared)
  target_include_directories(${library} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${library} PRIVATE m)
endforeach()
add_library(blockbloom::blockbloom ALIAS blockbloom)
add_library(blockbloom::shared ALIAS blockbloom_shared)
