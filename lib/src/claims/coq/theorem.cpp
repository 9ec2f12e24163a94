// A theorem's statement is `Checker.statement` of its problem, written out. Coq checks that the two agree.

#include "claims/coq/problem.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sgdcert/io/write.hpp"

namespace sgdcert::coq {
namespace {

const char* rule_text(Rule rule) { return rule == Rule::Equal ? "Equal" : "AtMost"; }

std::string relation_text(Rule rule, const std::string& value, const Formula& bound, const std::string& k,
                          const std::string& u) {
  const Term term = term_of(bound);
  const bool branches = term.kind == Term::Kind::IfLe || term.kind == Term::Kind::IfLt;
  const std::string text = branches ? "(" + real_text(term, k, u) + ")" : real_text(term, k, u);
  return rule == Rule::Equal ? fmt::format("{} = {}", value, text)
                             : fmt::format("0 <= {} <= {}", value, text);
}

std::string for_all(const std::string& k, const Integer& first, const std::optional<Integer>& end,
                    const char* relation) {
  return fmt::format("forall {0} : Z, ({1} <= {0}{2})%Z ->", k, first.get_str(),
                     end ? relation + end->get_str() : "");
}

std::string statement_text(const Problem& problem, const std::string& index_name) {
  const std::string u = identifier(problem.recurrence ? problem.recurrence->name() : "", "u");
  std::string k = identifier(index_name, "k");
  if (k == u) k += "'";
  const std::string real_k = "IZR " + k;
  const auto at = [&](const Integer& n) { return fmt::format("{} {}%Z", u, integer_text(n)); };
  const auto after = [&](const Integer& n) {
    return n == 0 ? u + " " + k
                  : fmt::format("{} ({} {} {})%Z", u, k, n > 0 ? '+' : '-', Integer(abs(n)).get_str());
  };
  std::string text;
  if (problem.recurrence) {
    text = fmt::format("forall {} : Z -> R,\n    {} ->\n    ({}\n       {}) ->\n    ", u,
                       relation_text(problem.start_rule, at(problem.first), problem.start, "", ""),
                       for_all(k, problem.first, problem.last_read(), " < "),
                       relation_text(problem.step_rule, after(1), problem.step, real_k, after(0)));
  }
  if (!problem.is_point) text += for_all(k, problem.range.first, problem.range.last, " <= ") + " ";
  return text + real_text(term_of(problem.claim), real_k,
                          problem.is_point ? at(problem.range.first) : after(problem.offset));
}

std::string problem_text(const Problem& problem) {
  const auto& [first, last] = problem.range;
  const std::string scope =
      problem.is_point
          ? "At " + integer_text(first)
          : fmt::format("Over {} {} {}", integer_text(first),
                        last ? "(Some " + integer_text(*last) + "%Z)" : "None", integer_text(problem.offset));
  return fmt::format("(Problem {} {} {}\n      {} {}\n      {} ({}))", integer_text(problem.first),
                     rule_text(problem.start_rule), constructor_text(term_of(problem.start)),
                     rule_text(problem.step_rule), constructor_text(term_of(problem.step)),
                     constructor_text(term_of(problem.claim)), scope);
}

std::string certificate_text(const Certificate& certificate) {
  return fmt::format("(Certificate {} {} {} {})", certificate.prefix, integer_text(certificate.exact_until),
                     certificate.bits, constructor_text(term_of(certificate.envelope)));
}

constexpr const char* computation = "  vm_cast_no_check (eq_refl true).\nQed.\n";

}  // namespace

std::string identifier(const std::string& name, const char* fallback) {
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  const auto is_plain = [&](char c) { return is_letter(c) || (c >= '0' && c <= '9') || c == '_'; };
  if (name.empty() || !is_letter(name[0]) || !std::ranges::all_of(name, is_plain)) return fallback;
  return name.size() == 1 && name != "R" && name != "Z" && name != "I" ? name : name + "'";
}

std::string comment(std::string_view text) {
  // Comments nest, and a quote opens a string even inside one.
  std::string safe;
  for (const char c : printable(text)) {
    const char before = safe.empty() ? ' ' : safe.back();
    if ((before == '(' && c == '*') || (before == '*' && c == ')')) safe += ' ';
    safe += c == '"' ? '\'' : c;
  }
  return "(* " + safe + " *)\n";
}

std::string theorem(const std::string& name, const Problem& problem, const std::string& index_name,
                    const Certificate& certificate) {
  return fmt::format("Theorem {} :\n  {}.\nProof.\n  refine (proves\n    {}\n    {} _{}).\n{}", name,
                     statement_text(problem, index_name), problem_text(problem),
                     certificate_text(certificate),
                     problem.recurrence ? "" : " (fun _ => 0) eq_refl (fun _ _ => eq_refl)", computation);
}

std::string theorem(const std::string& name, const Problem& problem, const std::string& index_name,
                    const Refutation& refutation) {
  return fmt::format(
      "Theorem {} :\n  ~ ({}).\nProof.\n  intro claimed. refine (refutes\n    {}\n    {} {} {}\n    {}\n    "
      "{} _ {}).\n{}",
      name, statement_text(problem, index_name), problem_text(problem), integer_text(refutation.witness),
      constructor_text(term_of(refutation.start)), constructor_text(term_of(refutation.step)),
      certificate_text(refutation.obeying), certificate_text(refutation.failing),
      problem.recurrence ? "claimed" : "(fun _ _ _ => claimed)", computation);
}

}  // namespace sgdcert::coq
