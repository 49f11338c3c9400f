# xxHash ships no CMake package on Debian, and only its header is needed.
find_path(XXHASH_INCLUDE_DIR xxhash.h)
if(NOT XXHASH_INCLUDE_DIR)
  set(arcsolve_xxhash_FOUND FALSE)
  set(arcsolve_xxhash_NOT_FOUND_MESSAGE "xxhash.h is missing")
elseif(NOT TARGET arcsolve::xxhash)
  add_library(arcsolve::xxhash INTERFACE IMPORTED)
  target_include_directories(arcsolve::xxhash INTERFACE ${XXHASH_INCLUDE_DIR})
  # Read with memcpy. The other ways break the aliasing rules, and GCC for Arm then drops a key's stores.
  target_compile_definitions(arcsolve::xxhash INTERFACE XXH_FORCE_MEMORY_ACCESS=0)
endif()
