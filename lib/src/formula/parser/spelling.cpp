#include "formula/parser/words.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace sgdcert::parser {
namespace {

/// Lower case, with Greek letters spelt out, so that `mu` is close to `μ`.
std::string plain_spelling(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 15> letters{{{"α", "alpha"},
                                                                                   {"β", "beta"},
                                                                                   {"γ", "gamma"},
                                                                                   {"δ", "delta"},
                                                                                   {"ε", "epsilon"},
                                                                                   {"ϵ", "epsilon"},
                                                                                   {"η", "eta"},
                                                                                   {"θ", "theta"},
                                                                                   {"λ", "lambda"},
                                                                                   {"μ", "mu"},
                                                                                   {"\u00B5", "mu"},
                                                                                   {"ξ", "xi"},
                                                                                   {"ρ", "rho"},
                                                                                   {"σ", "sigma"},
                                                                                   {"τ", "tau"}}};
  std::string text = lower_case(name);
  for (const auto& [letter, word] : letters) {
    if (const auto at = text.find(letter); at != std::string::npos) text.replace(at, letter.size(), word);
  }
  return text;
}

/// Counts insertions, deletions, changes, and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1), previous(b.size() + 1), row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(previous);
    previous.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::string suggestion(std::string_view typed, const std::vector<std::string>& candidates) {
  constexpr std::size_t longest = 64;
  if (typed.size() > longest) return "";
  const std::string wanted = plain_spelling(typed);
  std::size_t too_far = (wanted.size() + 1) / 3 + 1;
  std::string best;
  for (const std::string& candidate : candidates) {
    if (candidate.size() > longest) continue;
    if (const auto distance = edit_distance(wanted, plain_spelling(candidate)); distance < too_far) {
      too_far = distance;
      best = candidate;
    }
  }
  return best.empty() ? "" : "; did you mean '" + best + "'?";
}

}  // namespace sgdcert::parser
