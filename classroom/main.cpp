#include "classroom/commands.hpp"

namespace weft {

Command check_command();
Command explain_command();
Command run_command();
Command show_command();

std::vector<Command> commands() {
  return {check_command(),      contents_command(), explain_command(), lesson_command(),
          experiment_command(), vet_command(),      manual_command(),  run_command(),
          scene_command(),      show_command()};
}

}  // namespace weft

int main(int argc, char** argv) {
  return static_cast<int>(weft::run_command_line(argc, argv));
}
