# A module that the command loads only under an MPI launcher, so nothing else depends on MPI.
option(ARCSOLVE_MPI "Build the module for searches under mpirun, if MPI is found" ON)
if(SKBUILD OR NOT ARCSOLVE_MPI)
  return()
endif()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(NOT MPI_CXX_FOUND)
  return()
endif()

add_library(arcsolve_mpi MODULE mpi_communicator.cc)
target_include_directories(arcsolve_mpi PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(arcsolve_mpi PRIVATE MPI::MPI_CXX)
set_target_properties(arcsolve_mpi PROPERTIES
  PREFIX "" OUTPUT_NAME arcsolve-mpi LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(arcsolve_command arcsolve_mpi)

install(TARGETS arcsolve_mpi DESTINATION ${CMAKE_INSTALL_LIBDIR}/arcsolve)
