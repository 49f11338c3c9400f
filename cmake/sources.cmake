# arcsolve_add_sources(<target> <group> [OPTIMIZE <option>...] SOURCES <absolute path>...)
#
# Adds the sources to the target. The OPTIMIZE options apply in a Release build. With ARCSOLVE_UNITY
# the group is one translation unit, so the libraries' templates are instantiated once for it.
# CMake's own UNITY_BUILD cannot give the groups of one target different options.
function(arcsolve_add_sources target group)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "OPTIMIZE;SOURCES")
  set(sources ${arg_SOURCES})
  if(ARCSOLVE_UNITY)
    list(TRANSFORM sources REPLACE ".+" "#include \"\\0\"\n" OUTPUT_VARIABLE lines)
    list(JOIN lines "" text)
    set(sources ${CMAKE_CURRENT_BINARY_DIR}/unity/${target}_${group}.cc)
    file(CONFIGURE OUTPUT ${sources} CONTENT "@text@" @ONLY)
  endif()
  target_sources(${target} PRIVATE ${sources})
  list(TRANSFORM arg_OPTIMIZE REPLACE ".+" "$<$<CONFIG:Release>:\\0>")
  set_property(SOURCE ${sources} APPEND PROPERTY COMPILE_OPTIONS ${arg_OPTIMIZE})
endfunction()
