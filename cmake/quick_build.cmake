# Most of the time that a source takes to compile goes on the standard library's templates, which
# the sources of a batch share.
find_package(Python3 REQUIRED)

function(weft_batch target)
  get_target_property(sources ${target} SOURCES)
  get_target_property(folder ${target} SOURCE_DIR)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  list(FILTER sources EXCLUDE REGEX "generated/")
  list(LENGTH sources count)
  get_target_property(batched ${target} UNITY_BUILD)
  if(count LESS 2 OR batched)
    return()
  endif()
  execute_process(
    COMMAND ${Python3_EXECUTABLE} ${PROJECT_SOURCE_DIR}/cmake/batches.py ${PROJECT_SOURCE_DIR} ${sources}
    WORKING_DIRECTORY ${folder} OUTPUT_VARIABLE listing OUTPUT_STRIP_TRAILING_WHITESPACE
    COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "\n" ";" rows "${listing}")
  foreach(row IN LISTS rows)
    string(REGEX MATCH "^([0-9]+) (.+)$" matched "${row}")
    set(batch ${CMAKE_MATCH_1})
    cmake_path(ABSOLUTE_PATH CMAKE_MATCH_2 BASE_DIRECTORY ${folder} OUTPUT_VARIABLE source)
    set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${batch})
    # An edit may bring a name that clashes.
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
    UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
  # GCC takes an included source for a header.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()

function(weft_batch_folder folder)
  get_property(targets DIRECTORY ${folder} PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    weft_batch(${target})
  endforeach()
  get_property(children DIRECTORY ${folder} PROPERTY SUBDIRECTORIES)
  foreach(child IN LISTS children)
    weft_batch_folder(${child})
  endforeach()
endfunction()

weft_batch_folder(${PROJECT_SOURCE_DIR})

# These run once for a command or for a run, not once for a message.
foreach(layer IN ITEMS input platforms analysis report recorder)
  target_compile_options(weft_${layer} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()
target_compile_options(weft_cli PRIVATE $<$<CONFIG:Release>:-Og>)
