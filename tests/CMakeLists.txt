find_package(doctest REQUIRED)
find_package(rapidcheck REQUIRED)

# The code under test is optimised; the tests themselves are quicker to build than to speed up.
add_compile_options(-O0)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support})
target_link_libraries(test_support PUBLIC weft_sim doctest::doctest rapidcheck)
target_compile_definitions(test_support PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)

# One executable for each folder of tests: tests/models/mpi builds test_models_mpi.
file(GLOB_RECURSE suites RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *_test.cpp)
if(NOT TARGET weft_simgrid)
  list(FILTER suites EXCLUDE REGEX "simgrid|smpi")
endif()
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  string(REPLACE "/" "_" target test_${folder})
  if(NOT TARGET ${target})
    add_executable(${target})
    # Models are tested through platforms and scenarios, as users reach them.
    string(REGEX MATCH "^[a-z]+" layer ${folder})
    string(REPLACE models scenarios layer ${layer})
    target_link_libraries(${target} PRIVATE test_support weft_${layer})
    add_test(NAME ${folder} COMMAND ${target})
    set_tests_properties(${folder} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
  endif()
  target_sources(${target} PRIVATE ${suite})
endforeach()

if(TARGET weft_simgrid)
  target_link_libraries(test_models_simgrid PRIVATE weft_simgrid)
endif()
