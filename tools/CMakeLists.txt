# The report's page is built into the command: each file becomes a string, named after it.
set(page_files "")
foreach(name page.html style.css figure.js explorer.js table.js)
  set(path ${CMAKE_CURRENT_SOURCE_DIR}/report/page/${name})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} digits HEX)
  string(REGEX REPLACE "(..)" "'\\\\x\\1'," characters ${digits})
  string(MAKE_C_IDENTIFIER ${name} identifier)
  string(APPEND page_files "static const char ${identifier}[] = {${characters}0};\n")
endforeach()
file(CONFIGURE OUTPUT page_files.h CONTENT "${page_files}")

blockbloom_require(zlib HEADER zlib.h LIBRARY z DEBIAN zlib1g-dev BREW zlib)

file(GLOB sources CONFIGURE_DEPENDS cli/*.c commands/*.c pick/*.c ranking/*.c report/*.c shell/*.c)
add_library(blockbloom_tools STATIC ${sources})
target_include_directories(blockbloom_tools PUBLIC . PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(blockbloom_tools PUBLIC blockbloom_bench PRIVATE blockbloom_dep_zlib)

add_executable(blockbloom_command main.c)
set_target_properties(blockbloom_command PROPERTIES OUTPUT_NAME blockbloom)
target_link_libraries(blockbloom_command PRIVATE blockbloom_tools)
