include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS weft)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/weft)
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/weft OPTIONAL)
install(DIRECTORY api/example DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/weft/api)

# The man page, the completion and the schemas.
add_executable(weft-reference cli/reference/main.cpp)
target_link_libraries(weft-reference PRIVATE weft_cli)
target_compile_definitions(weft-reference PRIVATE WEFT_VERSION="${PROJECT_VERSION}")
set(reference ${PROJECT_BINARY_DIR}/reference)
set(reference_files
  ${reference}/weft.1 ${reference}/weft.bash ${reference}/schemas/platform.schema.json)
add_custom_command(OUTPUT ${reference_files} COMMAND weft-reference reference DEPENDS weft-reference)
add_custom_target(weft-reference-files DEPENDS ${reference_files})
install(FILES ${reference}/weft.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${reference}/weft.bash RENAME weft
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(DIRECTORY ${reference}/schemas DESTINATION ${CMAKE_INSTALL_DATADIR}/weft)

# The library: one archive and one header, so that the layers can change from release to release.
add_library(weft_api STATIC api/weft.cpp)
foreach(layer IN ITEMS scenarios platforms input models message_path sim)
  target_sources(weft_api PRIVATE $<TARGET_OBJECTS:weft_${layer}>)
endforeach()
set_target_properties(weft_api PROPERTIES OUTPUT_NAME weft EXPORT_NAME weft)
target_include_directories(weft_api PRIVATE ${PROJECT_SOURCE_DIR})
target_sources(weft_api PUBLIC FILE_SET HEADERS BASE_DIRS api FILES api/weft/weft.hpp)
target_compile_features(weft_api INTERFACE cxx_std_17)
target_link_libraries(weft_api PRIVATE fmt::fmt yaml-cpp Threads::Threads)
install(TARGETS weft_api EXPORT WeftTargets FILE_SET HEADERS)

# Whoever has built the program can install it.
add_dependencies(weft weft-reference-files weft_api)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Weft)
install(EXPORT WeftTargets NAMESPACE Weft:: DESTINATION ${package})
write_basic_package_version_file(WeftConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/WeftConfig.cmake ${PROJECT_BINARY_DIR}/WeftConfigVersion.cmake
  DESTINATION ${package})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME weft)
set(CPACK_PACKAGE_CONTACT "The Weft project" CACHE STRING "The maintainer of the package")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Simulator of MPI and NCCL on cluster interconnects")
set(CPACK_PACKAGE_DESCRIPTION
  "Predicts how MPI programs and benchmarks behave on a cluster's network, and says why.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "graphviz, libfmt-dev, libyaml-cpp-dev")
include(CPack)
