file(GLOB sources CONFIGURE_DEPENDS cli/*.c commands/*.c pick/*.c ranking/*.c report/*.c)
add_library(blockbloom_tools STATIC ${sources})
target_include_directories(blockbloom_tools PUBLIC .)
target_link_libraries(blockbloom_tools PUBLIC blockbloom_bench)

add_executable(blockbloom_command main.c)
set_target_properties(blockbloom_command PROPERTIES OUTPUT_NAME blockbloom)
target_link_libraries(blockbloom_command PRIVATE blockbloom_tools)
