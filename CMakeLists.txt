cmake_minimum_required(VERSION 3.25)
project(Weft VERSION 0.1.0 LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(WEFT_TESTS "Build the tests" ON)
option(WEFT_SIMGRID "Build the SimGrid engine, if SimGrid is installed" ON)
option(WEFT_RECORDER "Build what weft record loads, for each MPI library that is installed" ON)
# A compiler cache marks a developer's build, which is best made file by file.
string(COMPARE EQUAL "${CMAKE_CXX_COMPILER_LAUNCHER}" "" uncached)
string(COMPARE NOTEQUAL "${CMAKE_CXX_COMPILER_LAUNCHER}" "" cached)
option(WEFT_QUICK_BUILD "Compile sources in batches, and optimise cold code less" ${uncached})
option(WEFT_WERROR "Treat warnings as errors" ${cached})
option(WEFT_FUZZ "Instrument the readers for libFuzzer; needs clang" OFF)
set(WEFT_SANITIZE "" CACHE STRING "Sanitizers to build with: address,undefined or thread")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
# Designated initialisers leave fields at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wconversion $<$<BOOL:${WEFT_WERROR}>:-Werror>
                    -Wno-missing-field-initializers)
# GCC takes a source in a batch for a header.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
# Most of the time that a source takes to compile goes on the standard library's templates, which
# the sources of a batch share. Larger batches save little, and leave cores idle.
set(CMAKE_UNITY_BUILD ${WEFT_QUICK_BUILD})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 20)
if(WEFT_SANITIZE)
  add_compile_options(-fsanitize=${WEFT_SANITIZE} -fno-sanitize-recover=all -g1
                      -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${WEFT_SANITIZE})
endif()

if(EMSCRIPTEN)
  include(cmake/browser_packages.cmake)
else()
  find_package(Boost REQUIRED)
  find_package(CLI11 REQUIRED)
  find_package(Eigen3 REQUIRED NO_MODULE)
  find_package(fmt REQUIRED)
  find_package(nlohmann_json REQUIRED)
  find_package(PkgConfig REQUIRED)
  find_package(Threads REQUIRED)
  find_package(yaml-cpp REQUIRED)
  pkg_check_modules(xxHash REQUIRED IMPORTED_TARGET libxxhash)
endif()

# The commands that the classroom lacks, and what classroom/browser/host.cpp stands in for.
string(JOIN "|" not_in_browser
  "/(analysis|report)/(accept|derive|profile|scores|smpi|study)/[^/]*$"
  "/cli/(accept_plan|child_process|engine_choice|machine|output|reference/[a-z_]*)\\.cpp$"
  "/commands/(accept|bench|calibrate|compare|derive|export|import|profile|read|record|validate)\\.cpp$")

# One library for each folder, linked to the one that it stands on.
function(weft_layer folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX
    "/main\\.cpp$|/input/documents\\.cpp$|/models/simgrid/[^/]*$|/recorder/pmpi/[^/]*$|/browser/[^/]*$")
  if(EMSCRIPTEN)
    list(FILTER sources EXCLUDE REGEX "${not_in_browser}")
  endif()
  add_library(weft_${folder} STATIC ${sources})
  target_include_directories(weft_${folder} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(weft_${folder} PUBLIC ${ARGN})
endfunction()

weft_layer(sim fmt::fmt Threads::Threads)
weft_layer(models weft_sim PRIVATE Boost::headers)
weft_layer(input weft_sim PRIVATE yaml-cpp nlohmann_json::nlohmann_json)
weft_layer(platforms weft_models weft_input)
weft_layer(scenarios weft_platforms)
weft_layer(validation weft_scenarios PRIVATE Eigen3::Eigen nlohmann_json::nlohmann_json)
weft_layer(analysis weft_validation PRIVATE PkgConfig::xxHash)
weft_layer(report weft_analysis)
weft_layer(cli weft_report PRIVATE CLI11::CLI11)
include(cmake/message_path.cmake)

if(NOT EMSCRIPTEN)
  weft_layer(recorder weft_input)
  target_link_libraries(weft_cli PUBLIC weft_recorder)
endif()

if(WEFT_QUICK_BUILD AND NOT EMSCRIPTEN)
  # These run once for a command or for a run, not once for a message.
  foreach(layer IN ITEMS input platforms analysis report recorder)
    target_compile_options(weft_${layer} PRIVATE $<$<CONFIG:Release>:-O1>)
  endforeach()
  target_compile_options(weft_cli PRIVATE $<$<CONFIG:Release>:-Og>)
endif()

if(WEFT_FUZZ)
  foreach(layer IN ITEMS input platforms scenarios validation)
    target_compile_options(weft_${layer} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
endif()

# The built-ins, by kind and name. weft_input helps to embed them, so weft_platforms holds them.
file(GLOB builtins RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS */builtin/*/*.yaml)
list(TRANSFORM builtins REPLACE "^.*/(.+)/(.+)\\.yaml$" "\\1 \\2 \\0")
list(SORT builtins COMPARE NATURAL)
list(TRANSFORM builtins REPLACE "^.* " "")
add_executable(weft-embed input/embed/main.cpp)
target_link_libraries(weft-embed PRIVATE weft_input)
add_custom_command(
  OUTPUT generated/builtins.cpp
  COMMAND weft-embed ${PROJECT_BINARY_DIR}/generated/builtins.cpp ${builtins}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  DEPENDS weft-embed ${builtins})
target_sources(weft_platforms PRIVATE input/documents.cpp generated/builtins.cpp)

find_file(CHART_JS chart.min.js REQUIRED PATHS /usr/share/javascript/chart.js
  DOC "Chart.js 3, which reports embed (libjs-chart.js)")
file(GLOB assets CONFIGURE_DEPENDS report/assets/*)
add_custom_command(
  OUTPUT generated/assets.cpp
  COMMAND ${CMAKE_COMMAND} "-DFILES=${assets};${CHART_JS}" -DOUTPUT=generated/assets.cpp
          -P ${PROJECT_SOURCE_DIR}/cmake/embed_assets.cmake
  DEPENDS ${assets} ${CHART_JS} cmake/embed_assets.cmake
  VERBATIM)
target_sources(weft_report PRIVATE generated/assets.cpp)
set_source_files_properties(
  ${PROJECT_BINARY_DIR}/generated/builtins.cpp ${PROJECT_BINARY_DIR}/generated/assets.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

include(cmake/classroom.cmake)
set_source_files_properties(cli/command.cpp PROPERTIES
  COMPILE_DEFINITIONS WEFT_VERSION="${PROJECT_VERSION}")
if(EMSCRIPTEN)
  return()
endif()

file(GLOB commands CONFIGURE_DEPENDS cli/commands/*.cpp)
foreach(command IN LISTS commands)
  cmake_path(GET command STEM name)
  string(APPEND command_declarations "Command ${name}_command();\n")
  string(APPEND command_calls "${name}_command(), ")
endforeach()
configure_file(cmake/commands.cpp.in generated/commands.cpp)
target_sources(weft_cli PRIVATE ${PROJECT_BINARY_DIR}/generated/commands.cpp)
# On its own, so that the classroom can link the other commands under a list of its own.
set_source_files_properties(${PROJECT_BINARY_DIR}/generated/commands.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON)

# Slow to optimise, and run once for a command. Never -O0: the linker would take this file's copy of
# std::string for the whole program.
set_source_files_properties(cli/command.cpp PROPERTIES COMPILE_OPTIONS -Og)
set_source_files_properties(input/json.cpp PROPERTIES COMPILE_OPTIONS -O1)

add_executable(weft cli/main.cpp)
target_link_libraries(weft PRIVATE weft_cli)

# The second engine is a program of its own, so that weft neither needs nor loads SimGrid.
if(WEFT_SIMGRID)
  pkg_check_modules(SimGrid IMPORTED_TARGET simgrid=3.32)
endif()
if(TARGET PkgConfig::SimGrid)
  file(GLOB sources CONFIGURE_DEPENDS models/simgrid/*.cpp)
  add_library(weft_simgrid STATIC ${sources})
  target_link_libraries(weft_simgrid PUBLIC weft_scenarios PRIVATE PkgConfig::SimGrid)
  add_executable(weft-simgrid cli/simgrid/main.cpp)
  target_link_libraries(weft-simgrid PRIVATE weft_cli weft_simgrid)
  add_dependencies(weft weft-simgrid)
  install(TARGETS weft-simgrid)
else()
  message(STATUS "Building without SimGrid 3.32, so --engine simgrid will be refused")
endif()

include(cmake/recorder.cmake)
include(cmake/install.cmake)

if(WEFT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
