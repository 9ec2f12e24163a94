#include <fmt/format.h>

#include <algorithm>

#include "io/pictures/chart.hpp"
#include "numeric/real.hpp"
#include "sgdcert/io/pictures.hpp"

namespace sgdcert {

std::string to_svg(const std::vector<Curve>& curves) {
  using namespace pictures;
  const FloatEnvironment environment;
  const std::vector<Chart> charts = charts_of(curves);
  pugi::xml_document document;
  pugi::xml_node image = element(document, "svg", {{"xmlns", "http://www.w3.org/2000/svg"}});
  element(image, "style", {}, chart_style);
  element(image, "rect", {{"class", "paper"}, {"width", "100%"}, {"height", "100%"}});
  const std::size_t columns = charts.size() > 1 ? 2 : 1;
  int top = 8;
  int height = top;
  for (std::size_t i = 0; i < charts.size(); ++i) {
    if (i % columns == 0) top = height;
    const std::string place = fmt::format("translate({} {})", i % columns * Chart::width, top);
    height = std::max(height, top + charts[i].draw(element(image, "g", {{"transform", place}})));
  }
  for (const char* caption : {band_caption, line_caption}) {
    height += 18;
    element(image, "text", {{"class", "faint"}, {"x", "8"}, {"y", std::to_string(height - 6)}}, caption);
  }
  const std::size_t width = columns * Chart::width;
  height += 8;
  image.append_attribute("width") = width;
  image.append_attribute("height") = height;
  image.append_attribute("viewBox") = fmt::format("0 0 {} {}", width, height).c_str();
  return markup_of(document);
}

}  // namespace sgdcert
