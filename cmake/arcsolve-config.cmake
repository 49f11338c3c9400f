include(CMakeFindDependencyMacro)
macro(arcsolve_find)
  find_dependency(${ARGV})
endmacro()

include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
if(NOT DEFINED arcsolve_FOUND OR arcsolve_FOUND)
  include(${CMAKE_CURRENT_LIST_DIR}/arcsolve-targets.cmake)
endif()
