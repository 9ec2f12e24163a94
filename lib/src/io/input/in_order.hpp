#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>

#include "io/input/input_file.hpp"
#include "numeric/parallel.hpp"

namespace sgdcert::input {

/// Parses a file's chunks on several threads, and collects them one at a time in the file's order. The error
/// that is thrown is the first in the file. Each thread calls `make_parser()`, then the result's
/// `parse(chunk)` and `collect(parser)` in turn.
template <class MakeParser, class Collect>
void parse_in_order(InputFile& file, MakeParser make_parser, Collect collect) {
  std::mutex reading;
  std::mutex collecting;
  std::condition_variable turn_passed;
  std::size_t tickets = 0;
  std::size_t turn = 0;
  std::exception_ptr failure;
  const bool small = file.peek().text.size() < 1 << 16;
  parallel_for(small ? 1 : worker_count(), [&](std::size_t) {
    auto parser = make_parser();
    for (Chunk chunk;;) {
      std::size_t ticket = 0;
      std::exception_ptr error;
      try {
        {
          const std::scoped_lock lock(reading);
          ticket = tickets++;
          file.take(chunk);
        }
        parser.parse(chunk);
      } catch (...) {
        error = std::current_exception();
      }
      std::unique_lock lock(collecting);
      turn_passed.wait(lock, [&] { return turn == ticket; });
      if (!failure) failure = error;
      try {
        if (!failure) collect(parser);
      } catch (...) {
        failure = std::current_exception();
      }
      ++turn;
      turn_passed.notify_all();
      if (failure || chunk.text.empty()) return;
    }
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace sgdcert::input
