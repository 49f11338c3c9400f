find_package(Python3 COMPONENTS Interpreter)
if(Python3_FOUND)
  foreach(name resume ranks launchers)
    add_test(NAME scale_${name}
             COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py
                     $<TARGET_FILE:arcsolve_command>)
    set_tests_properties(scale_${name} PROPERTIES SKIP_RETURN_CODE 77)
  endforeach()

  add_library(failing_disk MODULE failing_disk.cc)
  set_target_properties(failing_disk PROPERTIES CXX_VISIBILITY_PRESET default)
  add_test(NAME scale_failing_disk
           COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/failing_disk_test.py
                   $<TARGET_FILE:arcsolve_command> $<TARGET_FILE:failing_disk>)
endif()
