# What the library links. The build and the installed package each define arcsolve_find.
arcsolve_find(Threads)
arcsolve_find(absl CONFIG)
arcsolve_find(Boost 1.81 CONFIG)
arcsolve_find(GIF)
arcsolve_find(nlohmann_json 3.11)
arcsolve_find(simdjson CONFIG)
arcsolve_find(tomlplusplus 3.3)
arcsolve_find(ZLIB)
arcsolve_find(zstd CONFIG)
arcsolve_find(arcsolve_xxhash CONFIG PATHS ${CMAKE_CURRENT_LIST_DIR} NO_DEFAULT_PATH
              NO_CMAKE_FIND_ROOT_PATH)
