cmake_minimum_required(VERSION 4.4)
project(arcsolve VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Shortest wins and unsolvability proofs for the ARC-AGI-3 games wa30 and m0r0")

option(ARCSOLVE_TESTS "Build the tests and benchmarks" OFF)
option(ARCSOLVE_WERROR "Treat compiler warnings as errors" OFF)
option(ARCSOLVE_UNITY "Compile each group of sources as one file: a quicker full build" ON)

include(cmake/compiler.cmake)
include(GNUInstallDirs)
include(cmake/embed.cmake)
include(cmake/sources.cmake)

if(DEFINED ENV{ARCSOLVE_CONDA}) # environment.yml sets it
  list(APPEND CMAKE_PREFIX_PATH $ENV{CONDA_PREFIX})
endif()
macro(arcsolve_find)
  find_package(${ARGV} REQUIRED)
endmacro()
include(cmake/dependencies.cmake)
find_package(CLI11 2.1 REQUIRED)

include(cmake/games.cmake)
include(cmake/library.cmake)
include(cmake/headers.cmake)

# A part with targets or embedded files of its own describes them in its directory.
foreach(directory lean app/page app/cli app/mpi app/python)
  add_subdirectory(${directory})
endforeach()

if(ARCSOLVE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(NOT SKBUILD)
  include(cmake/install.cmake)
endif()
