# The one list of games. Each entry is a directory, whose name is also the game's namespace.
# -DARCSOLVE_GAMES=... replaces it for one build.
if(NOT DEFINED ARCSOLVE_GAMES)
  set(ARCSOLVE_GAMES games/wa30 games/m0r0)
endif()

# Writes generated/NAME.h, which includes those headers.
function(arcsolve_generate name headers declarations)
  list(TRANSFORM headers REPLACE ".+" "#include \"\\0\"\n")
  list(JOIN headers "" includes)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/${name}.h
       CONTENT "// Written by cmake/games.cmake.\n#pragma once\n\n${includes}${declarations}")
endfunction()

# Shared code finds a game's declarations for a module through generated/MODULE.h: every header in
# MODULE/NAME/, or in DIRECTORY/MODULE/ for a game that keeps all its parts together.
foreach(module games checker heuristics lean)
  set(headers "")
  foreach(game_directory ${ARCSOLVE_GAMES})
    cmake_path(GET game_directory FILENAME name)
    set(patterns ${module}/${name}/*.h ${game_directory}/${module}/*.h)
    if(module STREQUAL games)
      set(patterns ${game_directory}/*.h)
    endif()
    file(GLOB found CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${patterns})
    list(APPEND headers ${found})
  endforeach()
  arcsolve_generate(${module} "${headers}" "")
endforeach()

# generated/levels.h is all that a Position needs: each game's Level, and the list of those.
set(headers "")
set(types "")
set(official_levels "")
foreach(game_directory ${ARCSOLVE_GAMES})
  cmake_path(GET game_directory FILENAME name)
  list(APPEND headers ${game_directory}/level.h)
  list(APPEND types ${name}::Level)
  file(GLOB levels CONFIGURE_DEPENDS ${game_directory}/levels/*.toml)
  list(APPEND official_levels ${levels})
endforeach()
list(JOIN types ", " types)
arcsolve_generate(levels "${headers}" "
namespace arcsolve {

template <template <class...> class List>
using WithEachLevel = List<${types}>;

}  // namespace arcsolve
")
arcsolve_embed(official_levels ${official_levels})
