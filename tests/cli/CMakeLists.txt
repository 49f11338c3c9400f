add_dependencies(cli_test arcsolve_command)

find_package(Python3 COMPONENTS Interpreter)
if(Python3_FOUND)
  add_test(NAME includes COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/scripts/check-includes)
  foreach(name docs spin)
    add_test(NAME ${name}
             COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py
                     $<TARGET_FILE:arcsolve_command>)
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
  endforeach()
endif()
