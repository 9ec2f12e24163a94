#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sgdcert/recurrence/queries.hpp"

namespace sgdcert {

/// One `show`, `prove` or `refute`, with every `let` and `given` expanded into its formula.
struct Statement {
  enum class Kind {
    show,
    first,  ///< The formula is a condition.
    supremum,
    limit,
    claim,  ///< `prove` or `refute`. The formula is a condition.
  };

  Kind kind = Kind::show;
  Verdict expected = Verdict::proved;  ///< `refuted` after `refute`.
  /// In `constants`, and in `Formula::index()` if there is a range or this is a limit.
  Formula formula;
  std::optional<Range> range;  ///< Never empty.
  std::string index_name = "k";
  /// For each relation, whether it was typed with `>` or `>=`, which a Formula stores with its sides swapped.
  std::vector<bool> turned_round;
  System given;  ///< The sequences above the statement.

  /// The variables of every `any` above the statement, whether or not it uses them.
  std::vector<Formula> constants;
  /// The conditions of every `assume` above it, in those variables.
  std::vector<Formula> assumptions;

  std::string text;  ///< As typed, on one line and without comments.
  Place place;
  std::vector<std::string> notes;  ///< How the tables that it reads were filled.
};

struct Assumption {
  Formula condition;
  std::string text;
  Place place;
};

/// A claims file that has been read. It has at least one statement.
struct Claims {
  static constexpr std::size_t max_statements = 100'000;
  static constexpr std::size_t max_constants = 100;
  static constexpr std::size_t max_assumptions = 200;

  /// Throws InputError. `file` goes into each Place, and paths in `table(...)` start from its folder.
  static Claims parse(std::string_view text, const std::filesystem::path& file = {});
  static Claims read(const std::filesystem::path& file);

  std::vector<Statement> statements;
  /// All of them, in order. A statement's own are a prefix of these.
  std::vector<Assumption> assumptions;
  std::vector<std::filesystem::path> tables;  ///< The files that `table(...)` read.
};

}  // namespace sgdcert
