find_package(doctest REQUIRED)

# Tests spend their time in the library, so their own code is built for a quick compile.
file(GLOB support_sources CONFIGURE_DEPENDS support/*.cc)
list(FILTER support_sources EXCLUDE REGEX "/main\\.cc$")
add_library(test_support STATIC)
arcsolve_add_sources(test_support all OPTIMIZE ${cold_options} SOURCES ${support_sources})
# A separate object, because the fuzzers have their own main().
arcsolve_add_sources(test_support main OPTIMIZE -O0 SOURCES ${CMAKE_CURRENT_SOURCE_DIR}/support/main.cc)
target_link_libraries(test_support PUBLIC arcsolve doctest::doctest PRIVATE ZLIB::ZLIB)
# Under Clang, doctest includes <ciso646>, for which GCC 16's library issues a #warning.
target_compile_options(test_support PUBLIC $<$<CXX_COMPILER_ID:Clang>:-Wno-cpp>)
target_compile_definitions(test_support PUBLIC
  DOCTEST_CONFIG_SUPER_FAST_ASSERTS
  DOCTEST_COUNTER=__COUNTER__ # for Clang it takes line numbers, which clash in a unity build
  ARCSOLVE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  ARCSOLVE_COMMAND="$<TARGET_FILE:arcsolve_command>")

# Each directory's *_test.cc files make one program, and each of its test cases is a CTest test, so a
# case that doctest skips is reported as skipped. A directory may add tests in its own CMakeLists.txt.
add_custom_target(cpp_tests)
file(GLOB directories CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
foreach(directory ${directories})
  file(GLOB sources CONFIGURE_DEPENDS ${directory}/*_test.cc)
  if(sources)
    add_executable(${directory}_test)
    arcsolve_add_sources(${directory}_test all OPTIMIZE ${cold_options} SOURCES ${sources})
    target_link_libraries(${directory}_test PRIVATE test_support)
    add_dependencies(cpp_tests ${directory}_test)
    # doctest splits a filter at commas, so the filter has wildcards in their place.
    discover_tests(COMMAND ${directory}_test
                   DISCOVERY_ARGS --no-skip --list-test-cases
                   DISCOVERY_MATCH "^(([^[=][^,]*),?([^,]*),?([^,]*),?([^,]*).*)$"
                   TEST_NAME "${directory}: \\1"
                   TEST_ARGS "--test-case=\\2*\\3*\\4*\\5*"
                   TEST_PROPERTIES LABELS cpp SKIP_REGULAR_EXPRESSION "test cases: +0 ")
  endif()
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${directory}/CMakeLists.txt)
    add_subdirectory(${directory})
  endif()
endforeach()
