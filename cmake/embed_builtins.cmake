# Writes OUTPUT, a source file that holds the text of every */builtin/KIND/NAME.yaml under ROOT.
file(GLOB paths ${ROOT}/*/builtin/*/*.yaml)
foreach(path IN LISTS paths)
  string(REGEX MATCH "([^/]+)/([^/]+)\\.yaml$" matched ${path})
  list(APPEND rows "${CMAKE_MATCH_1} ${CMAKE_MATCH_2} ${path}")
endforeach()
list(SORT rows COMPARE NATURAL)

set(entries "")
foreach(row IN LISTS rows)
  string(REGEX MATCH "^([^ ]+) ([^ ]+) (.+)$" matched ${row})
  file(READ ${CMAKE_MATCH_3} text)
  string(APPEND entries "{\"${CMAKE_MATCH_1}\", \"${CMAKE_MATCH_2}\", R\"yaml(${text})yaml\"sv},\n")
endforeach()

file(WRITE ${OUTPUT} "#include \"input/documents.hpp\"
using namespace std::string_view_literals;
const std::vector<weft::Builtin>& weft::builtins() {
static const std::vector<Builtin> all = {
${entries}};
return all;
}
")
