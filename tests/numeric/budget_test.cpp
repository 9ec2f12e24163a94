#include "numeric/budget.hpp"

#include <boost/test/unit_test.hpp>

namespace sgdcert::test {
BOOST_AUTO_TEST_SUITE(shared_budgets)

BOOST_AUTO_TEST_CASE(a_share_cannot_outlast_its_source) {
  Budget whole({});
  Budget(whole.share(0.8)).spend(3e9);
  BOOST_TEST(whole.search_left() == 2e9);
  Budget second(whole.share(0.8));
  BOOST_TEST(second.search_left() == 2e9);
  BOOST_CHECK_THROW(second.spend(3e9), OutOfBudget);
}

BOOST_AUTO_TEST_CASE(stepping_within_an_open_search_counts_as_search) {
  Budget whole({});
  BOOST_TEST(Budget(whole.share(1)).affords_stepping(1e10));
  const Budget::OpenEnded open_ended(whole);
  BOOST_TEST(!Budget(whole.share(1)).affords_stepping(1e10));
  whole.prepay(1e9);
  Budget(whole.share(1)).spend_stepping(3e9);
  BOOST_TEST(whole.search_left() == 2e9);
}

BOOST_AUTO_TEST_CASE(a_stop_ends_every_share) {
  const std::stop_source source;
  Budget whole({.stop = source.get_token()});
  Budget part(whole.share(0.5));
  part.spend(1);
  source.request_stop();
  BOOST_CHECK_THROW(part.spend(1), OutOfBudget);
  BOOST_CHECK_THROW(part.spend_stepping(1), OutOfBudget);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace sgdcert::test
