# The module is built for a wheel, and with the tests where Python's headers and pybind11 are found.
if(SKBUILD)
  set(need REQUIRED)
elseif(ARCSOLVE_TESTS)
  set(need QUIET)
  # Debian's NumPy and pytest are for its own Python, whatever else is first on the PATH.
  if(NOT DEFINED Python_EXECUTABLE AND NOT DEFINED ENV{ARCSOLVE_CONDA} AND EXISTS /usr/bin/python3)
    set(Python_EXECUTABLE /usr/bin/python3)
  endif()
else()
  return()
endif()

find_package(Python 3.10 ${need} COMPONENTS Interpreter Development.Module)
if(Python_FOUND)
  find_package(pybind11 2.10 CONFIG ${need})
endif()
if(NOT pybind11_FOUND)
  return()
endif()

file(GLOB binding_sources CONFIGURE_DEPENDS *.cc)
pybind11_add_module(arcsolve_python NO_EXTRAS)
target_link_libraries(arcsolve_python PRIVATE arcsolve)
arcsolve_add_sources(arcsolve_python all OPTIMIZE -O2 SOURCES ${binding_sources})
set(package ${PROJECT_BINARY_DIR}/python/arcsolve)
set_target_properties(arcsolve_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package} PYTHON ${Python_EXECUTABLE})

if(SKBUILD)
  install(TARGETS arcsolve_python arcsolve_command DESTINATION arcsolve)
  if(ARCSOLVE_BUNDLED_LICENSES) # scripts/wheel gathers them
    install(DIRECTORY ${ARCSOLVE_BUNDLED_LICENSES}/ DESTINATION ${SKBUILD_METADATA_DIR}/licenses)
  endif()
else()
  # So that PYTHONPATH=build/python finds the whole package.
  file(GLOB python_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/arcsolve arcsolve/*.py)
  file(MAKE_DIRECTORY ${package})
  file(CREATE_LINK ${PROJECT_BINARY_DIR}/arcsolve ${package}/arcsolve SYMBOLIC)
  foreach(name ${python_sources})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/arcsolve/${name} ${package}/${name} SYMBOLIC)
  endforeach()
endif()
