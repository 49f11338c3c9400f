# scripts/fuzz builds the programs. Other builds only compile their sources, to keep them current.
file(GLOB sources CONFIGURE_DEPENDS *_fuzzer.cc)
add_library(fuzzer_sources OBJECT ${sources})
target_link_libraries(fuzzer_sources PRIVATE test_support)

if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_custom_target(fuzzers)
  foreach(source ${sources})
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE test_support -fsanitize=fuzzer)
    add_dependencies(fuzzers ${name})
  endforeach()
endif()
