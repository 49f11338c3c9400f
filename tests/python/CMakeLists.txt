# One CTest test for each file. Tests that need an optional package have files of their own.
file(GLOB test_files CONFIGURE_DEPENDS test_*.py)
foreach(test_file ${test_files})
  cmake_path(GET test_file STEM name)
  set(name "python: ${name}")
  if(TARGET arcsolve_python)
    get_target_property(python arcsolve_python PYTHON)
    add_test(NAME ${name} COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/run.py ${test_file})
  else()
    add_test(NAME ${name} COMMAND sh -c "echo 'No pybind11; see scripts/packages/python.txt'; exit 77")
  endif()
  set_tests_properties(${name} PROPERTIES
    SKIP_RETURN_CODE 77
    ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;PYTHONDONTWRITEBYTECODE=1")
endforeach()
