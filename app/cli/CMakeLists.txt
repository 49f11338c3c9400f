file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(arcsolve_cli OBJECT)
arcsolve_add_sources(arcsolve_cli all OPTIMIZE ${cold_options} SOURCES ${sources})
target_link_libraries(arcsolve_cli PUBLIC arcsolve CLI11::CLI11 ${CMAKE_DL_LIBS})
# The directory of the installed MPI module, relative to the installed command.
file(RELATIVE_PATH module_directory ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/arcsolve)
target_compile_definitions(arcsolve_cli PRIVATE ARCSOLVE_MODULE_DIR="${module_directory}")

# The library's objects come first, so that the linker keeps their copies of inline functions.
add_executable(arcsolve_command $<TARGET_OBJECTS:arcsolve>)
target_link_libraries(arcsolve_command PRIVATE arcsolve_cli)
set_target_properties(arcsolve_command PROPERTIES
  OUTPUT_NAME arcsolve RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LINKER_LANGUAGE CXX)
