#include "sgdcert/io/data_files.hpp"

#include <fmt/format.h>

#include <boost/iostreams/device/back_inserter.hpp>
#include <boost/iostreams/filter/bzip2.hpp>
#include <boost/iostreams/filter/gzip.hpp>
#include <boost/iostreams/filter/lzma.hpp>
#include <boost/iostreams/filtering_stream.hpp>

#include "input/saved_file.hpp"

namespace sgdcert::test {
BOOST_AUTO_TEST_SUITE(data_files)

/// The cells row by row, then the description.
std::string data_in(const std::string& contents, const DataFileOptions& options = {}) {
  return read_saved(contents, [&](const auto& path) {
    const DataFile file = read_data(path, options);
    std::string text;
    for (std::size_t row = 0; row < file.table->rows(); ++row) {
      for (std::size_t j = 0; j < file.table->columns(); ++j) text += file.table->exact(row, j).text() + " ";
      text += "/ ";
    }
    return text + file.description;
  });
}

const char* const three_rows = "1 2 1 / 3 -1 0 / 0.5 1 2 / 3 rows, 2 features";

BOOST_AUTO_TEST_CASE(one_table_as_people_save_it) {
  for (const char* contents : {
           "a,b,y\n1,2,1\n3,-1,0\n0.5,1,2",
           "a,b,y\r1,2,1\r3,-1,0\r0.5,1,2\r",
           "\uFEFFa,b,y\r\n1,2,1\r\n3,-1,0\r\n.5,+1,2.0E0\r\n,,\r\n\r\n",
           "a;b;y\n1;2;1\n3;-1;0\n0,5;1;2\n",
           "sep=;\na;b;y\n1;2;1\n3;-1;0\n0.5;1;2\n",
           "a,b,y\n\"1\",\"2\",\"1\"\n\"3\",\"−1\",\"0\"\n\"0,5\",\"1\",\"2\"\n",
           "a|b|y\n1|2|1\n3|-1|0\n0.5|1|2\n",
           "first a\tb, c\ty\n1\t2\t1\n3\t-1\t0\n0,5\t1\t2\n",
           "1\t2\t1\n3\t-1\t0\n0.5\t1\t2\n",
           "  a    b  y\n  1    2  1\n  3   -1  0  # note\n0.5D+00 1  2\n",
           "a,b,y,\n1,2,1,\n3,-1,0,\n0.5,1,2,\n",
           "Trial 7 measurements\n\na, b, Y\n1, 2, 1\n\n3, -1, 0\n0.5, 1, 2\n",
           "Report,,\nExported,2024-01-05,\n,,\na,b,y\n1,2,1\n3,-1,0\n0.5,1,2\n",
           "Trial 7\n1,2,1\n3,-1,0\n0.5,1,2\n",
           "\"a\n(cm)\",\"b, \"\"c\"\"\",y\n1,2,1\n3,-1,0\n0.5,1,2\n",
           ",a,b,y\n0,1,2,1\n1,3,-1,0\n2,0.5,1,2\n",

           "Unnamed: 0,a,b,y\nann,1,2,1\nbo,3,-1,0\ncy,0.5,1,2\n",
           "\"a\" \"b\" \"y\"\n\"1\" 1 2 1\n\"2\" 3 -1 0\n\"3\" 0.5 1 2\n",
           ",0,1,2\n0,1,2,1\n1,3,-1,0\n2,0.5,1,2\n",
           "0,1,2\n1.0,2.0,1.0\n3.0,-1.0,0.0\n0.5,1.0,2.0\n",
           "0,1,target\n1,2,1\n3,-1,0\n0.5,1,2\n",
           "# a b y\n1.00e+00 2.00e+00 1.00e+00\n3.00e+00 -1.00e+00 0.00e+00\n5.00e-01 1.00e+00 2.00e+00\n",
           "a,b,y\n1,2,1\n# second part\na,b,y\n3,-1,0\n0.5,1,2\n",
           "# from zero\n1 0:1 1:2\n0 0:3 1:-1 # note\n2 0:0.5 1:1\n",
           "+1 qid:4 1:1 2:2\r\n0 qid:4 2:-1 1:3\r\n2 qid:5 1:0.5 2:1\r\n",
       }) {
    BOOST_TEST(data_in(contents).starts_with(three_rows), contents << " gave " << data_in(contents));
  }
  std::string utf16 = "\xFF\xFE";
  for (const char c : std::string("a\tb\ty\r\n1\t2\t1\r\n3\t-1\t0\r\n0.5\t1\t2\r\n")) utf16 += {c, '\0'};
  BOOST_TEST(says(data_in(utf16), three_rows));
  BOOST_TEST(says(data_in("1\n-1 3:0.25\n"), "0 0 0 1 / 0 0 0.25 -1 / "));
}

BOOST_AUTO_TEST_CASE(damaged_or_ambiguous_tables_are_refused_with_their_place) {
  for (const auto& [contents, message] : std::initializer_list<std::pair<const char*, const char*>>{
           {"a,b,y\n1,2,1\n3,,0\n", "f:3:3"},
           {"a\tb\ty\n1\t2\t1\n3\t\t0\n", "column 'b' has no value"},
           {"a,b,y\n1,2,\n3,1,\n", "column 'y' has no value"},
           {"a,b,y\nNA,NA,NA\n3,1,0\n", "f:2:1"},
           {"a,b,y\n1,2,1\n#N/A,1,0\n", "f:3:1"},
           {"a,b,y\n1,2,1\n3,nan,0\n", "holds 'nan'"},
           {"a,colour,y\n1,red,1\n3,blue,0\n", "column 'colour' holds the text 'red'"},
           {"1,x,1\n3,1,0\n4,2,2\n", "f:1:3"},
           {"1,2\n3,1,0\n4,2,2\n", "f:2:5"},
           {"a,b,y\n1,2,1\n0.5,1\n", "this row has 2 cells, but the header has 3"},
           {"a,b,y\n0,1,2,1\n1,3,1,0\n", "this row has 4 cells"},
           {"a,b,y\n1,2,1\nTotal,2,1\n", "f:3:1"},
           {"a,b,y\ncm,kg,s\n1,2,1\n", "second header"},
           {"0,1,2\n1,3,4\n2,2,2\n", "--header"},
           {"a,y\n\"1,234\",1\n5,2\n", "thousands"},
           {"a;y\n1.234;1\n5;2\n", "thousands"},
           {"a;y\n1.234,5;1\n5;2\n", "thousands"},
           {"a\ty\n1 234\t1\n5 678\t2\n", "thousands"},
           {"a;y\n1.234;1\n0,5;2\n", "mix commas and points"},
           {"a,y\n1,2\n\"3,4\n", "f:3"},
           {"a,y\n1e400,2\n", "limit"},
           {"1 1:1 4000000000:2\n", "limit"},
           {"1 1:1 1:2\n", "feature 1 is given twice"},
           {"1 1:1\n0 1:1 2\n", "f:2:7"},
           {",a,y\n#1,1,2\nb,3,4\n", "either a comment or a row"},
           {"a b y\nabout 1 2 1\n3 1 0\n", "this row has 3 cells"},
           {"a b y\nno value 1\n3 1 0\n", "f:2"},
           {"a,b,y\n", "no row"},
           {"", "no row"},
       }) {
    BOOST_TEST(says(data_in(contents), message));
  }
  BOOST_TEST(says(data_in(std::string("PK\3\4\0\0", 6)), "not a text file"));
  BOOST_TEST(says(data_in(repeated("1 999999:1\n", 300)), "past the limit of 250000000 cells"));
}

BOOST_AUTO_TEST_CASE(the_target_is_found_and_reported) {
  const std::string table = "Y,a,b\n0,1,2\n1,3,4\n2,5,7\n";
  BOOST_TEST(says(data_in(table), "3 rows, 2 features (Y, a), target b"));
  BOOST_TEST(says(data_in(table, {"y"}), "(a, b), target Y"));
  BOOST_TEST(says(data_in(table, {"2"}), "target a"));
  BOOST_TEST(says(data_in(table, {"z"}), "the columns are Y, a, b"));
  BOOST_TEST(says(data_in("y,Y,a\n1,2,3\n", {"Y"}), "target Y"));
  BOOST_TEST(says(data_in("y,y,a\n1,2,3\n", {"y"}), "2 columns are named"));
  BOOST_TEST(says(data_in("a,y\n1,0\n\n2,1.0\n3,1\n4,2\n", {"", true}), "f:6:3"));
}

std::string long_table(std::size_t rows) {
  std::string text = "a,y\r\n";
  for (std::size_t row = 0; row < rows; ++row)
    text += fmt::format("{},0.{:09}\r\n", row, row * 7919 % 1'000'003);
  return text;
}

/// The number of rows, if they are in order.
std::string rows_in_order(const std::string& contents) {
  return read_saved(contents, [](const auto& path) {
    const auto table = read_table(path).table;
    std::size_t row = 0;
    while (row < table->rows() && table->nearest(row)[0] == static_cast<double>(row)) ++row;
    return fmt::format("{} in order", row);
  });
}

BOOST_AUTO_TEST_CASE(a_long_file_keeps_its_order_and_its_first_error) {
  const std::string text = long_table(100'000);
  BOOST_TEST(rows_in_order(text) == "100000 in order");
  BOOST_TEST(says(rows_in_order(text + "1,x\r\n" + repeated("z,z\r\n", 200'000)), "f:100002:3"));
}

BOOST_AUTO_TEST_CASE(compressed_files_are_read_whole_or_refused) {
  const auto check = [](const auto& compressor) {
    const auto compressed = [&](const std::string& text) {
      std::string bytes;
      boost::iostreams::filtering_ostream out(compressor | boost::iostreams::back_inserter(bytes));
      out << text;
      out.reset();
      return bytes;
    };
    const std::string bytes = compressed(long_table(20'000));
    BOOST_TEST(rows_in_order(bytes) == "20000 in order");
    for (const std::size_t kept : {bytes.size() / 2, bytes.size() - 3}) {
      BOOST_TEST(says(rows_in_order(bytes.substr(0, kept)), "damaged or cut short"));
    }
    BOOST_TEST(rows_in_order(bytes + compressed("20000,1\n")) == "20001 in order");
  };
  check(boost::iostreams::gzip_compressor());
  check(boost::iostreams::bzip2_compressor());
  check(boost::iostreams::lzma_compressor(0));
}

BOOST_AUTO_TEST_CASE(a_file_that_expands_too_far_is_refused) {
  std::string megabyte;
  boost::iostreams::filtering_ostream out(boost::iostreams::gzip_compressor() |
                                          boost::iostreams::back_inserter(megabyte));
  out << "1,2\n#" << std::string(1 << 20, 'x') << "\n";
  out.reset();
  BOOST_TEST(says(data_in(repeated(megabyte, 5000)), "limit of 500 times"));
}

BOOST_AUTO_TEST_CASE(spectra) {
  const auto spectrum = [](const std::string& contents) {
    return read_saved(contents, [](const auto& path) {
      const SpectrumFile file = read_spectrum(path);
      return fmt::format("{} {} {}; {}", file.eigenvalues.exact(0).text(),
                         file.noise ? file.noise->exact(0).text() : "-",
                         file.start ? file.start->exact(0).text() : "-", file.description);
    });
  };
  BOOST_TEST(spectrum("Start;Eigenvalues\n-3;0,1\n") ==
             "0.1 - -3; 1 mode (start, eigenvalue); decimal commas");
  BOOST_TEST(says(spectrum("0.1 2 3\n1 1 1\n"), "0.1 2 3; 2 modes (eigenvalue, noise, start); no header"));
  BOOST_TEST(says(spectrum("eigenvalue\n1,5\n2,5\n"), "1.5 - -"));
  BOOST_TEST(says(spectrum("mode,eigenvalue,remark\n1,0.5,steep\n"), "0.5 - -"));
  BOOST_TEST(says(spectrum("eigenvalue\nabout 1\n0.5\n"), "f:2"));
  BOOST_TEST(says(spectrum("1,5\n2,5\n"), "add a header"));
  BOOST_TEST(says(spectrum("eigenvalue,nois\n1,2\n"), "this file has eigenvalue, nois"));
  BOOST_TEST(says(spectrum("eigenvalue,noise\n1,2\n1,-2\n"), "f:3:3"));
  BOOST_TEST(says(spectrum("eigenvalue\n1\n0\n"), "mu = 0"));
}

BOOST_AUTO_TEST_CASE(vectors) {
  const auto vector = [](const std::string& contents) {
    return read_saved(contents, [](const auto& path) {
      std::string text;
      for (const Rational& entry : read_vector(path)) text += entry.text() + " ";
      return text;
    });
  };
  for (const char* contents :
       {"0.1\n-2\n", "0.1,-2", "0.1 -2\n", "x0\n0,1\n-2\n", "a,b\n0.1,-2\n", ",0\n0,0.1\n1,-2\n"}) {
    BOOST_TEST(vector(contents) == "0.1 -2 ");
  }
  BOOST_TEST(says(vector("1 2\n3 4\n"), "one row or one column"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace sgdcert::test
