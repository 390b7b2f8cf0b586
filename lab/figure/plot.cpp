#include "lab/figure/plot.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "lab/common/json.h"
#include "lab/common/table.h"
#include "support/text.h"

namespace lab {
namespace {

constexpr double kPanelWidth = 420;
constexpr double kPanelHeight = 220;
constexpr double kLeftMargin = 70;
constexpr double kLineHeight = 17;
/// Of a character at 12 px, in a wide sans-serif font. Nothing here can measure text.
constexpr double kCharacterWidth = 7.2;

/// Okabe and Ito's, which colour-blind readers can tell apart. Dashes and markers do the same in grey print.
constexpr const char* kColours[] = {"#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#555555"};
constexpr const char* kDashes[] = {"none", "7,3", "2,2", "9,3,2,3"};
constexpr const char* kMarkers[] = {"m-3.5,0a3.5,3.5 0 1 0 7,0a3.5,3.5 0 1 0 -7,0", "m-3,-3h6v6h-6z", "m0,-4.5l4,7h-8z",
                                    "m0,-4.5l4.5,4.5l-4.5,4.5l-4.5,-4.5z"};

constexpr std::string_view kCentred = R"(text-anchor="middle")";
constexpr std::string_view kBand =
    R"(fill="none" stroke="#888" opacity="0.35" stroke-width="14" stroke-linecap="round" stroke-linejoin="round")";

std::string colour_of(std::size_t series) {
  if (series < std::size(kColours)) return kColours[series];
  // The golden angle never comes back to a hue.
  return fmt::format("hsl({:.0f}, 55%, {}%)", std::fmod(137.508 * static_cast<double>(series), 360),
                     35 + 12 * (series % 3));
}

std::string xml_text(const std::string& text) {
  std::string escaped;
  // By way of JSON, so that it is UTF-8.
  for (const char c : Json::parse(json_text(printable(text))).get<std::string>())
    c == '<' ? escaped += "&lt;" : c == '&' ? escaped += "&amp;" : c == '>' ? escaped += "&gt;" : escaped += c;
  return escaped;
}

double width_of(std::string_view text) { return kCharacterWidth * static_cast<double>(text.size()); }

class Drawing {
public:
  explicit Drawing(const Plot& plot)
      : plot_(plot), columns_(std::clamp<std::size_t>(plot.panels.size(), 1, plot.panels.size() > 4 ? 3 : 2)) {
    paragraph(plot.title, 1.35, R"(font-size="14" font-weight="bold")");
    legend();
    const double row_height = kPanelHeight + (plot.has_bars() ? 40 : 70);
    for (std::size_t i = 0; i < plot.panels.size(); ++i) {
      body_ += fmt::format("<g transform=\"translate({},{})\">\n",
                           kLeftMargin + static_cast<double>(i % columns_) * kColumnWidth, y_ + 26);
      panel(plot.panels[i]);
      body_ += "</g>\n";
      if ((i + 1) % columns_ == 0 || i + 1 == plot.panels.size()) y_ += row_height;
    }
    paragraph(plot.note, 0.9, R"(font-size="11" fill="#555")");
  }

  std::string svg() const {
    return fmt::format(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} {1}\" "
        "font-family=\"sans-serif\" font-size=\"12\">\n"
        "<rect width=\"{0}\" height=\"{1}\" fill=\"#fff\"/>\n{2}</svg>\n",
        width(), y_ + 8, body_);
  }

private:
  static constexpr double kColumnWidth = kLeftMargin + kPanelWidth + 14;

  double width() const { return static_cast<double>(columns_) * kColumnWidth; }

  void text(double x, double y, const std::string& words, std::string_view style = "") {
    body_ += fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\" {}>{}</text>\n", x, y, style, xml_text(words));
  }
  void stroke(std::string_view path, std::string_view colour, double thickness = 1, std::string_view dash = "none") {
    body_ += fmt::format("<path d=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"{}\" stroke-dasharray=\"{}\"/>\n",
                         path, colour, thickness, dash);
  }
  void fill(std::string_view path, std::size_t series) {
    body_ += fmt::format("<path d=\"{}\" fill=\"{}\"/>\n", path, colour_of(series));
  }
  void line(std::string_view path, std::size_t series) {
    stroke(path, colour_of(series), 1.8, kDashes[series % std::size(kDashes)]);
  }
  void marker(double x, double y, std::size_t series) {
    if (plot_.has_markers) fill(fmt::format("M{:.1f},{:.1f}{}", x, y, kMarkers[series % std::size(kMarkers)]), series);
  }

  /// `scale` is of its characters' width.
  void paragraph(const std::string& words, double scale, std::string_view style) {
    std::string row;
    for (const std::string_view word : support::split(words, ' ')) {
      if (!row.empty() && scale * (width_of(row) + width_of(word)) > width() - 16)
        text(6, y_ += kLineHeight, std::exchange(row, {}), style);
      row += (row.empty() ? "" : " ") + std::string(word);
    }
    if (!row.empty()) text(6, y_ += kLineHeight, row, style);
  }

  void legend() {
    double x = width();
    for (std::size_t series = 0; series < plot_.series.size(); ++series) {
      const std::string& name = plot_.series[series];
      if (name.empty()) continue;
      if (x + 32 + width_of(name) > width()) x = 6, y_ += kLineHeight + 2;
      if (plot_.has_bars()) {
        fill(fmt::format("M{},{}h24v-10h-24z", x, y_ + 1), series);
      } else {
        line(fmt::format("M{},{}h26", x, y_ - 4), series);
        marker(x + 13, y_ - 4, series);
      }
      text(x + 31, y_, name);
      x += 50 + width_of(name);
    }
  }

  /// Returns the function from a value to its height.
  auto value_axis(const Plot::Panel& panel) {
    std::vector<double> values;
    for (const Plot::Mark& mark : panel.marks) values.insert(values.end(), {mark.low, mark.high});
    const Ruler ruler(plot_.y_scale, std::move(values));
    const auto y_of = [=](double value) { return kPanelHeight * (1 - ruler.place_of(value)); };
    for (const double value : ruler.ticks()) {
      stroke(fmt::format("M0,{:.1f}h{}", y_of(value), kPanelWidth), value == 0 ? "#555" : "#ddd");
      text(-6, y_of(value) + 4, fmt::format("{:.7g}", value), R"(text-anchor="end")");
    }
    text(-kPanelHeight / 2, 16 - kLeftMargin, plot_.y_title, R"svg(text-anchor="middle" transform="rotate(-90)")svg");
    return y_of;
  }

  /// Returns the function from a mark's place to its distance from the left.
  auto place_axis(const Plot::Panel& panel) {
    std::vector<double> places(panel.marks.size());
    std::ranges::transform(panel.marks, places.begin(), &Plot::Mark::place);
    const auto ruler = plot_.x_scale ? std::optional(Ruler(*plot_.x_scale, std::move(places))) : std::nullopt;
    const auto x_of = [=](double place) {
      if (ruler) return 10 + ruler->place_of(place) * (kPanelWidth - 20);
      return std::isnan(place) ? 10 : 36 + place * (kPanelWidth - 72);
    };
    for (const auto& [place, label] : plot_.ticks) text(x_of(place), kPanelHeight + 16, label, kCentred);
    for (const double value : ruler ? ruler->ticks() : std::vector<double>{}) {
      stroke(fmt::format("M{:.1f},0v{}", x_of(value), kPanelHeight), "#ddd");
      text(x_of(value), kPanelHeight + 16, fmt::format("{:.7g}", value), kCentred);
    }
    if (!plot_.has_bars()) text(kPanelWidth / 2, kPanelHeight + 35, plot_.x_title, kCentred);
    return x_of;
  }

  void panel(const Plot::Panel& panel) {
    const auto y_of = value_axis(panel);
    text(kPanelWidth / 2, -8, panel.title, kCentred);
    const auto x_of = place_axis(panel);
    std::string band;
    for (const auto& [place, value] : panel.frontier)
      band += fmt::format("{}{:.1f},{:.1f}", band.empty() ? 'M' : 'L', x_of(place), y_of(value));
    if (!band.empty()) body_ += fmt::format("<path d=\"{}h0\" {}/>\n", band, kBand);

    const double slot = kPanelWidth / static_cast<double>(plot_.series.size());
    std::vector<std::string> lines(plot_.series.size());
    for (const auto& [series, place, median, low, high] : panel.marks) {
      const bool is_bar = plot_.has_bars();
      const double x = is_bar ? slot * (static_cast<double>(series) + 0.5) : x_of(place);
      if (is_bar) {
        fill(fmt::format("M{:.1f},{:.1f}V{:.1f}h{:.1f}V{:.1f}z", x - 0.35 * slot, y_of(0), y_of(median), 0.7 * slot,
                         y_of(0)),
             series);
      } else {
        marker(x, y_of(median), series);
        lines[series] += fmt::format("{}{:.1f},{:.1f}", lines[series].empty() ? 'M' : 'L', x, y_of(median));
        if (std::isnan(place)) lines[series] += fmt::format("H{}", kPanelWidth);
      }
      if (low < high)
        stroke(fmt::format("M{:.1f},{:.1f}h8m-4,0V{:.1f}m-4,0h8", x - 4, y_of(low), y_of(high)),
               is_bar ? "#000" : colour_of(series));
    }
    for (std::size_t series = 0; series < lines.size(); ++series)
      if (!lines[series].empty()) line(lines[series], series);
  }

  const Plot& plot_;
  std::size_t columns_;
  double y_ = 0;  ///< how far down it has got
  std::string body_;
};

}  // namespace

std::string svg_of(const Plot& plot) { return Drawing(plot).svg(); }

}  // namespace lab
