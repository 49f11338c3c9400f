# A project that uses arcsolve: an installed one, or with -DARCSOLVE_GIT=URL one that it fetches.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES CXX)

if(ARCSOLVE_GIT)
  include(FetchContent)
  FetchContent_Declare(arcsolve GIT_REPOSITORY ${ARCSOLVE_GIT} GIT_TAG main OVERRIDE_FIND_PACKAGE)
endif()
find_package(arcsolve REQUIRED)

file(GLOB sources *.cc)
add_executable(consumer ${sources})
target_link_libraries(consumer PRIVATE arcsolve::arcsolve)
target_compile_options(consumer PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Werror)
