blockbloom_require(zlib HEADER zlib.h LIBRARY z DEBIAN zlib1g-dev BREW zlib)

file(GLOB sources CONFIGURE_DEPENDS cli/*.c commands/*.c pick/*.c ranking/*.c report/*.c shell/*.c)
add_library(blockbloom_tools STATIC ${sources})
target_include_directories(blockbloom_tools PUBLIC .)
target_link_libraries(blockbloom_tools PUBLIC blockbloom_bench PRIVATE blockbloom_dep_zlib)

add_executable(blockbloom_command main.c)
set_target_properties(blockbloom_command PROPERTIES OUTPUT_NAME blockbloom)
target_link_libraries(blockbloom_command PRIVATE blockbloom_tools)
