#pragma once

// A statement as checker.v takes it, and the search for certificates that it accepts.

#include <string>
#include <string_view>
#include "claims/coq/quotient.hpp"
#include "sgdcert/claims/statement.hpp"

namespace sgdcert::coq {

/// The formulas are in `index()` and `state()`, which is the one value that the claim reads.
struct Problem {
  /// Empty if the claim reads no sequence; one that is always 0 then stands in.
  std::optional<Sequence> recurrence;
  Integer first;
  Rule start_rule = Rule::Equal;
  Formula start;
  Rule step_rule = Rule::Equal;
  Formula step;
  Formula claim;
  bool is_negated = false;
  Range range;  ///< Of k. The claim reads the value at k + offset.
  Integer offset = 0;
  bool is_point = false;
  std::optional<Integer> settles_at;  ///< An index from which an envelope is likely to be inductive.

  std::optional<Integer> last_read() const {
    return range.last ? std::optional<Integer>(*range.last + offset) : std::nullopt;
  }
};

struct Certificate {
  static constexpr int longest_prefix = 20'000;

  int prefix = 0;
  Integer exact_until = 0;
  int bits = 0;
  Formula envelope = Formula(0) <= 0;
};

/// A member of the family, given by equations, at which the claim fails.
struct Refutation {
  Integer witness;
  Formula start;
  Formula step;
  Certificate obeying;
  Certificate failing;
};

// These throw Undecided, with the reason why the statement cannot be exported.
Problem problem_of(const Statement& statement);
Certificate certify(const Problem& problem);
/// `k` is where the claim fails, unless it is at a point.
Refutation refute(const Problem& problem, const std::optional<Integer>& k);

/// No keyword or name in a theorem is one letter, but for a few capitals, and none ends in a prime.
std::string identifier(const std::string& name, const char* fallback);

/// A comment that holds any text.
std::string comment(std::string_view text);

/// The theorem in plain terms, and its proof from the certificate.
std::string theorem(const std::string& name, const Problem& problem, const std::string& index_name,
                    const Certificate& certificate);
std::string theorem(const std::string& name, const Problem& problem, const std::string& index_name,
                    const Refutation& refutation);

}  // namespace sgdcert::coq
