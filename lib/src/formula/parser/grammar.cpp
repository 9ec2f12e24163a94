// The grammar of formulas. Conditions and ranges are formulas too; the translator tells them apart.

#include "formula/parser/syntax.hpp"

#include <fmt/format.h>

#include <iterator>

#include "formula/parser/reader.hpp"
#include "formula/parser/tokens.hpp"
#include "sgdcert/formula/formula.hpp"

namespace sgdcert::parser::rules {
namespace {

using Kind = Syntax::Kind;
using Input = memory_input<tracking_mode::lazy, eol::lf_crlf, const char*>;

std::string_view unread(const Input& in) { return {in.current(), in.size()}; }

struct Progress {
  /// Joins the trees from `first` on under a new one. A level of precedence with one operand adds none.
  void join(Kind kind, std::size_t first, std::string_view text) {
    if (trees.size() == first + 1 && kind != Kind::negation && kind != Kind::call) return;
    if (++size > 3 * Formula::max_nodes) {
      source.fail(text, fmt::format("the formula is past the limit of {} operations", Formula::max_nodes));
    }
    std::vector<Syntax> parts(std::make_move_iterator(trees.begin() + static_cast<long>(first)),
                              std::make_move_iterator(trees.end()));
    trees.resize(first);
    trees.push_back({kind, text, std::move(parts)});
  }

  const Source& source;
  std::vector<Syntax> trees;
  std::vector<std::string_view> open_brackets;
  std::string_view last_symbol;
  std::size_t depth = 0;
  std::size_t size = 0;
};

/// A rule with a match of its own, which sees the Progress.
template <class Rule>
struct Custom {
  using rule_t = Rule;
  using subs_t = empty_list;

  template <apply_mode, rewind_mode, template <class...> class, template <class...> class>
  static bool match(Input& in, Progress& progress) {
    return Rule::run(in, progress);
  }
};

template <class... Rules>
bool matches(Input& in, Progress& progress) {
  return normal<seq<Rules...>>::template match<apply_mode::nothing, rewind_mode::required, nothing, normal>(
      in, progress);
}

/// Makes a tree of what the rules match. No rule fails after it has made a part, so none is taken back.
template <Kind kind, class... Rules>
struct Tree : Custom<Tree<kind, Rules...>> {
  static bool run(Input& in, Progress& progress) {
    const char* begin = in.current();
    const std::size_t first = progress.trees.size();
    if (!matches<Rules...>(in, progress)) return false;
    progress.join(kind, first, {begin, in.current()});
    return true;
  }
};

/// What may come before a symbol: inside brackets a line goes on.
struct Pad : Custom<Pad> {
  static bool run(Input& in, Progress& progress) {
    return progress.open_brackets.empty() ? matches<Spaces>(in, progress) : matches<Gap>(in, progress);
  }
};

/// An operator. A line that ends in one goes on.
template <class Rule>
struct Symbol : Custom<Symbol<Rule>> {
  static bool run(Input& in, Progress& progress) {
    const char* begin = in.current();
    if (!matches<Rule>(in, progress)) return false;
    progress.last_symbol = {begin, in.current()};
    return matches<Gap>(in, progress);
  }
};

struct NoOperand : Custom<NoOperand> {
  static bool run(Input& in, Progress& progress) {
    fail_for_operand(progress.source, unread(in), progress.last_symbol);
  }
};

struct Signed;
struct Whole;

/// Every recursion of the grammar passes through here.
struct Factor : Custom<Factor> {
  static bool run(Input& in, Progress& progress);
};

template <class Rule>
struct Infix : seq<Pad, Symbol<Rule>> {};

/// Formulas with commas between them, in brackets.
template <class Opener>
struct Bracketed : Custom<Bracketed<Opener>> {
  static bool run(Input& in, Progress& progress) {
    if (!matches<Symbol<Opener>>(in, progress)) return false;
    const std::string_view opener = progress.last_symbol;
    const std::size_t first = progress.trees.size();
    progress.open_brackets.push_back(opener);
    static_cast<void>(matches<list<Whole, Infix<one<','>>>, Gap>(in, progress));
    progress.open_brackets.pop_back();
    const char closer = opener == "(" ? ')' : opener == "[" ? ']' : '}';
    const bool may_be_half_open = progress.trees.size() == first + 2 && !std::same_as<Opener, one<'('>>;
    if (unread(in).starts_with(closer)) return matches<any>(in, progress);
    if (may_be_half_open && matches<one<')', ']'>>(in, progress)) return true;
    fail_for_bracket(progress.source, unread(in), opener);
  }
};

struct NameOrCall : if_then_else<at<Name, Spaces, one<'('>>,
                                 Tree<Kind::call, Tree<Kind::name, Name>, Spaces, Bracketed<one<'('>>>,
                                 Tree<Kind::name, Name>> {};
struct Atom : sor<Tree<Kind::number, Number>, Tree<Kind::brackets, Bracketed<one<'(', '[', '{'>>>, NameOrCall,
                  Tree<Kind::quoted, Quoted>, NoOperand> {};
struct Power : Tree<Kind::power, Atom, opt<sor<Tree<Kind::number, Superscript>, seq<Infix<Caret>, Factor>>>> {
};
struct Signed : sor<Tree<Kind::negation, Symbol<Minus>, Factor>, seq<Symbol<one<'+'>>, Factor>, Power> {};
struct Product
    : Tree<Kind::product, list<Factor, Infix<sor<Tree<Kind::times, Times>, Tree<Kind::over, Over>>>>> {};
struct Sum
    : Tree<Kind::sum, list<Product, Infix<sor<Tree<Kind::plus, one<'+'>>, Tree<Kind::minus, Minus>>>>> {};
struct Span : Tree<Kind::span, Sum, opt<Infix<Dots>, Sum>> {};
struct Comparison : sor<Tree<Kind::less_equal, LessEqual>, Tree<Kind::greater_equal, GreaterEqual>,
                        Tree<Kind::less, one<'<'>>, Tree<Kind::greater, one<'>'>>, Tree<Kind::equal, Equal>,
                        Tree<Kind::in, In>> {};
struct Relation : Tree<Kind::relation, list<Span, Infix<Comparison>>> {};
struct Whole : Tree<Kind::conjunction, list<Relation, Infix<And>>> {};

bool Factor::run(Input& in, Progress& progress) {
  if (++progress.depth > Formula::max_depth) {
    progress.source.fail(unread(in),
                         fmt::format("the formula nests deeper than the limit of {}", Formula::max_depth));
  }
  const bool matched = matches<Signed>(in, progress);
  --progress.depth;
  return matched;
}

template <class Rule>
std::string_view leading(std::string_view text) {
  Input in(text.data(), text.size(), "");
  return text.substr(0, parse<Rule>(in) ? in.current() - text.data() : 0);
}

}  // namespace
}  // namespace sgdcert::parser::rules

namespace sgdcert::parser {

Syntax match_formula(const Source& source, std::string_view& rest) {
  rules::Input in(rest.data(), rest.size(), "");
  rules::Progress progress{source};
  // The grammar matches or throws.
  static_cast<void>(rules::matches<rules::Spaces, rules::Whole>(in, progress));
  rest = rules::unread(in);
  return std::move(progress.trees.front());
}

std::string_view leading_spaces(std::string_view text) { return rules::leading<rules::Spaces>(text); }
std::string_view leading_gap(std::string_view text) { return rules::leading<rules::Gap>(text); }
std::string_view leading_word(std::string_view text) { return rules::leading<rules::Word>(text); }
std::string_view leading_number(std::string_view text) { return rules::leading<rules::Number>(text); }
std::string_view leading_character(std::string_view text) { return rules::leading<rules::utf8::any>(text); }

}  // namespace sgdcert::parser
