find_package(doctest REQUIRED)
find_package(rapidcheck REQUIRED)

# The code under test is optimised; the tests themselves are quicker to build than to speed up.
add_compile_options(-O0)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support})
target_link_libraries(test_support PUBLIC weft_scenarios doctest::doctest rapidcheck)
target_compile_definitions(test_support PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)

# One executable for each folder of tests: tests/models/mpi builds test_models_mpi.
file(GLOB_RECURSE suites RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *_test.cpp)
if(NOT TARGET weft_simgrid)
  list(FILTER suites EXCLUDE REGEX "simgrid|smpi")
endif()
if(NOT WEFT_RECORDERS)
  list(FILTER suites EXCLUDE REGEX "^cli/record/")
endif()
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  string(REPLACE "/" "_" target test_${folder})
  if(NOT TARGET ${target})
    add_executable(${target})
    string(REGEX MATCH "^[a-z]+" layer ${folder})
    target_link_libraries(${target} PRIVATE test_support weft_${layer})
    add_test(NAME ${folder} COMMAND ${target})
  endif()
  target_sources(${target} PRIVATE ${suite})
endforeach()

if(TARGET weft_simgrid)
  target_link_libraries(test_models_simgrid PRIVATE weft_simgrid)
endif()

set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(support/property.cpp PROPERTIES COMPILE_OPTIONS -O1)
set_source_files_properties(support/scratch.cpp PROPERTIES
  COMPILE_DEFINITIONS WEFT_BUILD_FOLDER="${PROJECT_BINARY_DIR}")
set_source_files_properties(validation/fuzz/inputs_test.cpp PROPERTIES
  COMPILE_DEFINITIONS WEFT_FUZZ_INPUTS="${CMAKE_CURRENT_SOURCE_DIR}/validation/fuzz/inputs")
add_dependencies(test_cli weft)
add_dependencies(test_cli_accept weft)
if(WEFT_RECORDERS)
  add_dependencies(test_cli_record weft)
  list(JOIN WEFT_RECORDERS " " recorders)
  target_compile_definitions(test_cli_record PRIVATE
    WEFT_RECORDERS="${recorders}" WEFT_TEST_SOURCES="${CMAKE_CURRENT_SOURCE_DIR}/cli/record")
endif()
add_dependencies(test_cli_study weft)

# Every measured case, each within the tolerances that it states.
if(NOT WEFT_SANITIZE)
  add_test(NAME accuracy COMMAND weft validate)
  file(GLOB gpu_cases CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/validation/gpu/*.yaml)
  add_test(NAME accuracy/gpu COMMAND weft validate ${gpu_cases})
  set_tests_properties(accuracy PROPERTIES PROCESSORS 2)
endif()

# scripts/fuzz builds the first of these; both are named here so that scripts/lint reads them.
add_executable(fuzz EXCLUDE_FROM_ALL validation/fuzz/fuzzer.cpp)
target_link_libraries(fuzz PRIVATE test_support weft_validation -fsanitize=fuzzer)
add_executable(api_example EXCLUDE_FROM_ALL ../api/example/main.cpp)
target_link_libraries(api_example PRIVATE weft_api)

add_executable(parameters_page docs/parameters_page.cpp)
target_link_libraries(parameters_page PRIVATE weft_platforms)
add_test(NAME docs/parameters.md
  COMMAND sh -c "\"$0\" | diff docs/parameters.md -" $<TARGET_FILE:parameters_page>
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

# A program that links the library would need the sanitizers too.
if(NOT WEFT_SANITIZE)
  add_test(NAME install/package COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/package.sh ${PROJECT_BINARY_DIR})
endif()
if(CMAKE_GENERATOR STREQUAL Ninja)
  add_test(NAME install/built
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/built.sh ${PROJECT_BINARY_DIR} ${CMAKE_MAKE_PROGRAM})
endif()
# Debian's own Python, which sees the modules of its packages.
add_test(NAME install/schemas
  COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/install/schemas.py ${PROJECT_BINARY_DIR}/reference/schemas)

# One test for each page, which runs the commands that it shows.
find_package(Python3 REQUIRED)
file(GLOB_RECURSE pages RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
list(REMOVE_ITEM pages docs/parameters.md)
foreach(page IN LISTS pages ITEMS README.md)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${page})
    add_test(NAME ${page}
      COMMAND ${Python3_EXECUTABLE} tests/docs/run_page.py ${PROJECT_BINARY_DIR} ${page}
      WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  endif()
endforeach()

# These pages are made from the lessons, whose claims and answers are simulated on the way.
foreach(page lessons mysteries answers)
  add_test(NAME classroom/${page}
    COMMAND sh -c "\"$0\" manual ${page} | diff ../docs/${page}.md -" $<TARGET_FILE:weft-classroom>
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/classroom)
endforeach()

add_test(NAME error-record
  COMMAND ${Python3_EXECUTABLE} ${PROJECT_SOURCE_DIR}/scripts/error-record --check --weft $<TARGET_FILE:weft>)

foreach(script files lessons pages)
  add_test(NAME cli/pictures/${script}
    COMMAND ${CMAKE_COMMAND} -E env WEFT=$<TARGET_FILE:weft>
            ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/cli/pictures/${script}.py)
endforeach()
