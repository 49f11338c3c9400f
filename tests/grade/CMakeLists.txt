add_dependencies(grade_test arcsolve_command)

# A version manager may put the name on the PATH without a Python behind it.
function(arcsolve_python_runs result program)
  execute_process(COMMAND ${program} --version RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

find_program(ARCSOLVE_TOOLKIT_PYTHON python3.12 VALIDATOR arcsolve_python_runs
             DOC "A Python that can run the ARC-AGI-3 toolkit")
if(ARCSOLVE_TOOLKIT_PYTHON)
  add_test(NAME scorecards
           COMMAND ${ARCSOLVE_TOOLKIT_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/scorecards_test.py
                   $<TARGET_FILE:arcsolve_command>)
else()
  add_test(NAME scorecards COMMAND sh -c "echo 'No Python 3.12 for the toolkit'; exit 77")
endif()
set_tests_properties(scorecards PROPERTIES SKIP_RETURN_CODE 77)
