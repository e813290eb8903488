# What `weft record` loads into a program: one library that is preloaded, and a recorder for each MPI
# library whose headers are installed. None links MPI; they use the one that the program has loaded.
include(GNUInstallDirs)

set(recorder_folder ${CMAKE_INSTALL_LIBDIR}/weft)
file(RELATIVE_PATH recorder_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/weft)
set_source_files_properties(recorder/environment.cpp PROPERTIES
  COMPILE_DEFINITIONS WEFT_RECORDER_FOLDER="${recorder_from_program}")
if(NOT WEFT_RECORDER)
  return()
endif()

function(weft_recorder_library name)
  add_library(${name} MODULE ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  # The program has no sanitizer's runtime, and may have an older C++ runtime than ours.
  target_compile_options(${name} PRIVATE -fno-sanitize=all)
  target_link_options(${name} PRIVATE -fno-sanitize=all -static-libstdc++ -static-libgcc
    LINKER:--as-needed,--gc-sections,--exclude-libs,ALL)
  target_link_libraries(${name} PRIVATE ${CMAKE_DL_LIBS} Threads::Threads)
  add_dependencies(weft ${name})
  install(TARGETS ${name} DESTINATION ${recorder_folder})
endfunction()

file(GLOB recorder_sources CONFIGURE_DEPENDS recorder/pmpi/*.cpp)
list(FILTER recorder_sources EXCLUDE REGEX "/preload\\.cpp$")
set(recorder_interfaces openmpi mpich)
set(recorder_packages ompi-c mpich)
set(WEFT_RECORDERS "")
foreach(interface package IN ZIP_LISTS recorder_interfaces recorder_packages)
  pkg_check_modules(recorder_${interface} QUIET ${package})
  if(NOT recorder_${interface}_FOUND)
    message(STATUS "pkg-config finds no ${package}, so weft record will not record its programs")
    continue()
  endif()
  set(target weft-record-${interface})
  weft_recorder_library(${target} ${recorder_sources})
  target_include_directories(${target} SYSTEM PRIVATE ${recorder_${interface}_INCLUDE_DIRS})
  target_compile_definitions(${target} PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  list(APPEND WEFT_RECORDERS ${interface})
endforeach()
if(WEFT_RECORDERS)
  weft_recorder_library(weft-record recorder/pmpi/preload.cpp)
endif()
