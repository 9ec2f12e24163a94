#include "sgdcert/io/document.hpp"
#include "sgdcert/io/assertions.hpp"
#include "sgdcert/io/write.hpp"

#include <algorithm>

namespace sgdcert {

Outcome outcome(const Document& document) {
  Outcome worst = std::max(outcome(document.problem), outcome(document.results));
  for (const Document::Run& run : document.runs) {
    worst = std::max({worst, outcome(run.values), outcome(run.results)});
  }
  return worst;
}

std::string assertion_failure(Verdict wanted, Finding finding) {
  finding.expected = wanted;
  return outcome(finding) == Outcome::as_stated ? "" : to_text(finding);
}

std::string assertion_failure(const std::vector<Finding>& findings) {
  if (findings.empty()) return "there is nothing to check";
  std::string text;
  for (const Finding& finding : findings) text += assertion_failure(finding.expected, finding);
  return text;
}

}  // namespace sgdcert
