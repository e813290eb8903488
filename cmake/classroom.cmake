# The program behind the classroom's pages. Its native twin writes the lessons of the manual, and is
# what the tests compare the browser with.
weft_layer(classroom weft_cli)
add_executable(weft-classroom classroom/main.cpp)
target_link_libraries(weft-classroom PRIVATE weft_classroom)
if(NOT EMSCRIPTEN)
  # Never built here, but named so that scripts/lint reads it.
  add_library(weft_browser OBJECT EXCLUDE_FROM_ALL classroom/browser/host.cpp)
  target_link_libraries(weft_browser PRIVATE weft_cli)
  return()
endif()

# The simulator is optimised for speed, and the rest for the size of the download.
foreach(layer IN ITEMS input platforms validation analysis report cli classroom)
  target_compile_options(weft_${layer} PRIVATE -Os)
endforeach()
target_link_options(weft-embed PRIVATE -sNODERAWFS -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=8MB -O1)

file(GLOB lessons CONFIGURE_DEPENDS classroom/lessons/*.yaml)
target_sources(weft-classroom PRIVATE classroom/browser/host.cpp)
set_target_properties(weft-classroom PROPERTIES
  LINK_DEPENDS "${lessons};${PROJECT_SOURCE_DIR}/web/imports.js")
# Above -O1 the linker calls wasm-opt, and that which conda-forge pairs with it is too old.
target_link_options(weft-classroom PRIVATE
  -O1 -sENVIRONMENT=worker -sMODULARIZE -sEXPORT_NAME=loadWeft --no-entry
  -sEXPORTED_FUNCTIONS=_weft_command -sEXPORTED_RUNTIME_METHODS=FS,ccall
  -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=1GB -sSTACK_SIZE=8MB -sINITIAL_MEMORY=64MB
  --js-library=${PROJECT_SOURCE_DIR}/web/imports.js
  --embed-file=${PROJECT_SOURCE_DIR}/classroom/lessons@lessons)
