# Writes OUTPUT, a source file that holds the text of each of FILES: page.css as assets::page_css.
set(definitions "")
foreach(path IN LISTS FILES)
  cmake_path(GET path FILENAME name)
  string(MAKE_C_IDENTIFIER ${name} name)
  file(READ ${path} text)
  string(APPEND definitions "const std::string_view weft::assets::${name} = R\"asset(${text})asset\"sv;\n")
endforeach()

file(WRITE ${OUTPUT} "#include \"report/assets.hpp\"
using namespace std::string_view_literals;
${definitions}")
