#include "cli/command.hpp"

int main(int argc, char** argv) {
  return static_cast<int>(weft::run_command_line(argc, argv));
}
