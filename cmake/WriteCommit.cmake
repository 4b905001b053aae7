# Writes OUTPUT, a header that names SOURCE's commit, and leaves it untouched if it is current.
cmake_minimum_required(VERSION 4.4)
set(commit "")
if(EXISTS ${SOURCE}/.git)
  execute_process(COMMAND git describe --always --dirty --abbrev=12 WORKING_DIRECTORY ${SOURCE}
    OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(NOT commit MATCHES "^[-+._0-9A-Za-z]+$")
  set(commit unknown)
endif()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "#define BLOCKBLOOM_COMMIT \"@commit@\"\n" @ONLY)
