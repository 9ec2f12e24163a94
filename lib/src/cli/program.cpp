#include "cli/program.hpp"

#include <algorithm>
#include <cstdio>
#include <new>

#include <gmp.h>
#include <cstdlib>
#include "sgdcert/io/write.hpp"

namespace sgdcert::cli {
namespace {

enum ExitStatus { all_as_stated = 0, something_failed = 1, bad_input = 2, something_unknown = 3 };

/// Where results and errors go.
struct Outputs {
  bool json = false;
  std::optional<std::string> junit;
  std::size_t bytes_printed = 0;  ///< Of the text, before the command ended.
};

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) < text.size() || std::fflush(stdout) != 0) {
    throw InputError("cannot write to standard output");
  }
}

/// GMP cannot recover from a failed allocation, and by itself it would abort.
void* allocated_or_exit(void* memory) {
  if (memory != nullptr) return memory;
  std::fputs("sgdcert: out of memory, so nothing more is known\n", stderr);
  std::_Exit(something_unknown);
}

void exit_when_gmp_has_no_memory() {
  mp_set_memory_functions([](std::size_t size) { return allocated_or_exit(std::malloc(size)); },
                          [](void* old, std::size_t /*old_size*/, std::size_t size) {
                            return allocated_or_exit(std::realloc(old, size));
                          },
                          nullptr);
}

Document nothing_known(const Command& command, std::string reason) {
  return {.results = {Finding{.statement = command.name, .reason = std::move(reason)}}};
}

Document compute(const Command& command, Arguments arguments, Outputs& outputs) {
  ProgressLine progress;
  std::size_t announced = 0;
  arguments.announce = [&](const Finding& finding) {
    if (outputs.json) return;
    progress.wipe();
    const std::string text = to_text(finding, arguments.options.digits);
    print(text);
    announced += text.size();
  };
  arguments.options.progress = [&](double share_done) { progress.show(share_done); };
  try {
    Document document = command.run(arguments);
    outputs.bytes_printed = announced;
    return document;
  } catch (const Undecided& cause) {
    return nothing_known(command, cause.what());
  } catch (const std::bad_alloc&) {
    return nothing_known(command, "out of memory");
  }
}

ExitStatus report(const Document& document, int digits, const Outputs& outputs) {
  if (outputs.junit) write_file(*outputs.junit, to_junit(document, digits));
  const std::string text = outputs.json ? to_json(document, digits) : to_text(document, digits);
  print(std::string_view(text).substr(outputs.bytes_printed));
  const Outcome worst = outcome(document);
  return worst == Outcome::failed    ? something_failed
         : worst == Outcome::unknown ? something_unknown
                                     : all_as_stated;
}

void report(const InputError& error, const Outputs& outputs) {
  std::fputs(to_text(error).c_str(), stderr);
  if (outputs.json) std::fputs(to_json(error).c_str(), stdout);
  // An older report must not stay in place and pass for this run's. Any other file may be a misplaced input.
  try {
    if (outputs.junit && may_hold_report(*outputs.junit)) write_file(*outputs.junit, to_junit(error));
  } catch (const InputError& second) {
    if (!error.place || error.place->file != *outputs.junit) std::fputs(to_text(second).c_str(), stderr);
  }
}

template <class Commands>
ExitStatus read_and_run(const Commands& commands, int count, char** words) {
  exit_when_gmp_has_no_memory();
  Outputs outputs{.json = std::find(words, words + count, std::string_view("--json")) != words + count};
  try {
    auto invocation = read_command_line(commands, count, words);
    if (!invocation) return all_as_stated;
    auto& [command, arguments] = *invocation;
    check_outputs(*command, arguments);
    outputs = {arguments.has("--json"), arguments.text("--junit")};
    arguments.options = options_of(arguments);
    const Document document = compute(*command, arguments, outputs);
    return report(document, arguments.options.digits, outputs);
  } catch (const InputError& error) {
    report(error, outputs);
    return bad_input;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "sgdcert: internal error, so nothing is known: %s\n", error.what());
    return something_unknown;
  }
}

}  // namespace

int run_program(const std::vector<Command>& commands, int count, char** words) {
  return read_and_run(commands, count, words);
}

int run_program(const Command& command, int count, char** words) {
  return read_and_run(command, count, words);
}

}  // namespace sgdcert::cli
