# A user's project: with FROM_GIT it fetches blockbloom, and otherwise finds it installed.
cmake_minimum_required(VERSION 4.4)
project(consumer C)

if(FROM_GIT)
  include(FetchContent)
  FetchContent_Declare(blockbloom GIT_REPOSITORY ${FROM_GIT} GIT_TAG ${COMMIT})
  FetchContent_MakeAvailable(blockbloom)
else()
  find_package(blockbloom 0.1 REQUIRED)
endif()

add_executable(first first.c)
target_link_libraries(first PRIVATE blockbloom::blockbloom)
add_executable(first_shared first.c)
target_link_libraries(first_shared PRIVATE blockbloom::shared)
