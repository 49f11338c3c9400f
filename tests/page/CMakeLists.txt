foreach(browser chromium firefox)
  add_test(NAME page_${browser}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/browser/run ${browser}
                   $<TARGET_FILE:arcsolve_command>)
  set_tests_properties(page_${browser} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
