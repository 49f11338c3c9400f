add_test(NAME install
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR}
                 -G ${CMAKE_GENERATOR} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
                 "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}")
# The consumer looks for the libraries where this build did.
list(JOIN CMAKE_PREFIX_PATH ":" prefixes)
set_tests_properties(install PROPERTIES
  ENVIRONMENT_MODIFICATION CMAKE_PREFIX_PATH=path_list_prepend:${prefixes})

# Never built here: it gives the linter the file's compiler options.
add_library(consumer_source OBJECT EXCLUDE_FROM_ALL consumer/main.cc)
target_link_libraries(consumer_source PRIVATE arcsolve)
