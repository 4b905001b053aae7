function(blockbloom_test_program name)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_include_directories(${name} PRIVATE . library)
  target_link_libraries(${name} PRIVATE blockbloom blockbloom_dep_xxhash m)
endfunction()

set(agreement library/agreement.c library/column.c library/reference.c)
blockbloom_test_program(test_backends library/test_backends.c ${agreement})
foreach(backend IN LISTS backends)
  add_test(NAME backend_${backend} COMMAND test_backends ${backend})
  set_tests_properties(backend_${backend} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

function(blockbloom_inline_test name source backend)
  blockbloom_test_program(test_${name} ${source})
  target_compile_options(test_${name} PRIVATE ${backend_flags_${backend}})
  add_test(NAME ${name} COMMAND test_${name} ${backend})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()
foreach(backend IN LISTS backends)
  blockbloom_inline_test(inline_${backend} library/test_inline.c ${backend})
endforeach()

if(NOT CMAKE_CROSSCOMPILING) # a cross build then needs no C++ compiler
  enable_language(CXX)
  configure_file(library/test_inline.c test_inline.cpp COPYONLY)
  foreach(backend IN LISTS backends)
    blockbloom_inline_test(cplusplus_${backend} ${CMAKE_CURRENT_BINARY_DIR}/test_inline.cpp ${backend})
  endforeach()
endif()

blockbloom_require(cmocka HEADER cmocka.h LIBRARY cmocka DEBIAN libcmocka-dev BREW cmocka)
find_file(WORD_LIST NAMES american-english-insane words PATHS /usr/share/dict)
if(NOT WORD_LIST)
  message(FATAL_ERROR "No word list was found. Install wamerican-insane (Debian, Ubuntu).")
endif()
find_package(Threads REQUIRED)
set(golden ${CMAKE_CURRENT_SOURCE_DIR}/golden)

function(blockbloom_unit_tests folder library)
  foreach(name IN LISTS ARGN)
    blockbloom_test_program(test_${name} ${folder}/test_${name}.c)
    target_link_libraries(test_${name} PRIVATE ${library} blockbloom_dep_cmocka)
    target_compile_definitions(test_${name} PRIVATE GOLDEN="${golden}" WORD_LIST="${WORD_LIST}")
    add_test(NAME ${name} COMMAND test_${name})
  endforeach()
endfunction()

file(GLOB names CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} library/test_*.c)
list(TRANSFORM names REPLACE "library/test_(.*)\\.c" "\\1")
list(REMOVE_ITEM names backends inline memory)
blockbloom_unit_tests(library Threads::Threads ${names})
target_sources(test_large PRIVATE library/reference.c)

if(CMAKE_SYSTEM_NAME STREQUAL Linux) # these two need GNU's linker and nm
  blockbloom_unit_tests(library "" memory)
  target_link_options(test_memory PRIVATE
    LINKER:--wrap=malloc,--wrap=aligned_alloc,--wrap=free,--wrap=mmap,--wrap=munmap)
  add_test(NAME exports COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/library/exports.sh ${CMAKE_NM}
    $<TARGET_FILE:blockbloom_shared> $<TARGET_FILE:blockbloom>
    ${PROJECT_SOURCE_DIR}/include/blockbloom.h ${PROJECT_SOURCE_DIR}/include/blockbloom_inline.h
    ${PROJECT_SOURCE_DIR}/include/blockbloom/keys.h ${PROJECT_SOURCE_DIR}/include/blockbloom/builder.h)
endif()

if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
  blockbloom_test_program(fuzz_load fuzz/load.c)
  blockbloom_test_program(fuzz_backends fuzz/backends.c ${agreement})
  file(GLOB filters ${golden}/*.bb)
  list(JOIN filters , filters)
  add_test(NAME fuzz_load COMMAND fuzz_load -seed=1 -runs=200000 -seed_inputs=${filters})
  add_test(NAME fuzz_backends COMMAND fuzz_backends -seed=1 -runs=10000 -len_control=0)
  target_link_options(fuzz_load PRIVATE -fsanitize=fuzzer)
  target_link_options(fuzz_backends PRIVATE -fsanitize=fuzzer)
endif()

if(BLOCKBLOOM_BUILD_TOOLS)
  file(GLOB names CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} bench/test_*.c)
  list(TRANSFORM names REPLACE "bench/test_(.*)\\.c" "\\1")
  blockbloom_unit_tests(bench blockbloom_tools ${names})
  file(GLOB names CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} command/*.sh)
  list(TRANSFORM names REPLACE "command/(.*)\\.sh" "\\1")
  list(REMOVE_ITEM names common)
  foreach(name IN LISTS names)
    add_test(NAME command_${name} COMMAND ${CMAKE_COMMAND} -E env
      "PATH=${PROJECT_BINARY_DIR}:$ENV{PATH}" GOLDEN=${golden} CC=${CMAKE_C_COMPILER}
      CXX=${CMAKE_CXX_COMPILER} CXX_FLAGS=${CMAKE_CXX_FLAGS}
      C_FLAGS=${CMAKE_C_FLAGS} INCLUDE=${PROJECT_SOURCE_DIR}/include LIBRARY=$<TARGET_FILE:blockbloom>
      bash ${CMAKE_CURRENT_SOURCE_DIR}/command/${name}.sh)
  endforeach()
endif()

# Built here for the warnings and the linter; tests/install/check.sh runs them.
foreach(example dedup first join lsm)
  blockbloom_test_program(example_${example} ${PROJECT_SOURCE_DIR}/examples/${example}.c)
endforeach()
blockbloom_test_program(example_prune ${PROJECT_SOURCE_DIR}/examples/parquet/prune.c) # see tests/python

find_library(LEVELDB_LIBRARY leveldb)
if(LEVELDB_LIBRARY AND NOT CMAKE_CROSSCOMPILING)
  blockbloom_test_program(example_leveldb ${PROJECT_SOURCE_DIR}/examples/leveldb.c)
  target_link_libraries(example_leveldb PRIVATE ${LEVELDB_LIBRARY})
  add_test(NAME leveldb COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/examples/leveldb.sh $<TARGET_FILE:example_leveldb>)
else()
  add_test(NAME leveldb COMMAND false)
  set_tests_properties(leveldb PROPERTIES DISABLED ON)
endif()

# Prints the constants of the window layout's model.
blockbloom_test_program(window_table library/window_table.c)
