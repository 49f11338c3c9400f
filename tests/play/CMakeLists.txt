find_package(Python3 COMPONENTS Interpreter)
if(Python3_FOUND)
  add_test(NAME play
           COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/terminal_test.py
                   $<TARGET_FILE:arcsolve_command>)
  set_tests_properties(play PROPERTIES SKIP_RETURN_CODE 77)
endif()
