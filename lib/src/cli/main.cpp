#include "cli/program.hpp"

namespace sgdcert::cli {
namespace {

std::vector<Command> all_commands() {
  std::vector<Command> commands;
  commands.push_back(with_common_flags(check_command()));
  commands.push_back(with_common_flags(analyze_command()));
  commands.push_back(with_common_flags(plan_command()));
  commands.push_back(with_common_flags(oracle_command()));
  return commands;
}

}  // namespace
}  // namespace sgdcert::cli

int main(int count, char** words) {
  return sgdcert::cli::run_program(sgdcert::cli::all_commands(), count, words);
}
