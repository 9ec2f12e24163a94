#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "formula/parser/reader.hpp"
#include "formula/parser/translator.hpp"
#include "sgdcert/claims/statement.hpp"

namespace sgdcert::reading {

using parser::quote;
using parser::Syntax;
using Kind = Syntax::Kind;

/// The name of an index and the values that it takes, as in `k in 1..10`.
struct IndexRange {
  std::string_view name;
  Range range;
};

/// A sequence that has its start or its step, but not yet both.
struct PartialSequence {
  struct Part {
    std::string_view text;
    bool is_equation = false;
    Formula formula;
    /// Of the start: its index. Of the step: the first index that it starts from, if the user says.
    std::optional<Integer> index;
  };
  std::optional<Part> start;
  std::optional<Part> step;
};

/// What is known part of the way through a claims file.
struct Context {
  Context(std::string_view text, const std::filesystem::path& file)
      : source(text, file.string()), folder(file.parent_path()) {}

  [[noreturn]] void fail(const Syntax& syntax, const std::string& cause) const {
    source.fail(syntax.text, cause);
  }

  parser::Source source;
  std::filesystem::path folder;
  parser::Reader reader{source};
  Scope scope;
  parser::Translator translator{source, scope};

  std::map<std::string_view, std::size_t> defined_on_line;
  std::map<std::string_view, PartialSequence> partial_sequences;
  std::set<std::string_view> index_names{"k"};
  std::map<std::string, std::string> table_notes;
  std::vector<Formula> constants;
  std::vector<Sequence> sequences;
  std::vector<std::size_t> sequences_above;  ///< How many, for each statement.
  Claims claims;
};

// Each of these reads what follows its keyword.
void read_let(Context& context);
void read_any(Context& context);
void read_assume(Context& context);
void read_given(Context& context);
Statement read_show(Context& context);
Statement read_claim(Context& context);

/// Reserves a new name, or fails if it is taken.
std::string claim_name(Context& context, const Syntax& name);
/// Fails if a sequence still lacks its start or its step.
void require_whole_sequences(const Context& context);

/// Lets `name` stand for the index.
parser::Translator::Locals bind_index(Context& context, std::string_view name, const Formula& value);
/// The names in the syntax that are neither called nor bound by a sum or product, each once.
std::vector<std::string_view> free_names(const Syntax& syntax);
Integer whole_number(Context& context, const Syntax& syntax);
IndexRange read_range(Context& context);
/// Reads `for RANGE`, if that comes next.
std::optional<IndexRange> read_for(Context& context);

}  // namespace sgdcert::reading
