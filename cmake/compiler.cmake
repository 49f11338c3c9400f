# The required compiler, and the options for all targets.
set(min_version_GNU 16)
set(min_version_Clang 22)
if(CMAKE_CROSSCOMPILING)
  set(min_version_GNU 15) # conda-forge's newest cross compiler for AArch64
endif()
set(min_version "${min_version_${CMAKE_CXX_COMPILER_ID}}")
if(NOT min_version OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS min_version)
  message(FATAL_ERROR
          "arcsolve needs GCC ${min_version_GNU} or Clang ${min_version_Clang}, or a later version, "
          "but ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. "
          "environment.yml installs a suitable compiler from conda-forge.")
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
if(ARCSOLVE_TESTS OR ARCSOLVE_WERROR)
  add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers
                      $<$<BOOL:${ARCSOLVE_WERROR}>:-Werror>)
  # GCC gives these two warnings for correct coroutines: in std::generator, and in a unity file.
  add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-mismatched-new-delete;-Wno-subobject-linkage>")
else()
  add_compile_options(-w) # the analyses behind the warnings take a tenth of the compile time
endif()
# GCC's garbage collector takes 6% of the compile time. This defers it until the heap has 1 GB.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=1048576>)
