#include "lab/evaluate/evaluation.h"

#include <fmt/format.h>

#include "lab/common/page.h"
#include "lab/evaluate/exhibits.h"
#include "lab/evaluate/nominal.h"
#include "lab/evaluate/verdict.h"
#include "lab/figure/formats.h"

namespace lab {

NLOHMANN_JSON_SERIALIZE_ENUM(Scale, {{Scale::from_zero, "from_zero"},
                                     {Scale::from_one, "from_one"},
                                     {Scale::fitted, "fitted"},
                                     {Scale::logarithmic, "logarithmic"}})

namespace {

constexpr const char* kFirstLook = "Only a first look";

struct CaptionedTable {
  std::string name;  ///< of its files
  std::string title;
  std::string caption;
  Table table;
};

/// What a reader must know before the verdict.
Words cautions_for(const Grid& grid) {
  Words cautions;
  if (grid.plan().method.purpose == Purpose::first_look)
    cautions.push_back(fmt::format(
        "{}: few programs and heaps, small inputs, little warm-up, rough minimum heaps, and no run without a collector "
        "to tighten the bound. Leave out --quick for figures to publish.",
        kFirstLook));
  if (grid.rounds() < static_cast<std::size_t>(grid.plan().runs))
    cautions.push_back(fmt::format("Unfinished: {} of the {} rounds are complete, and only those count.", grid.rounds(),
                                   grid.plan().runs));
  for (const auto& [configuration, heaps] : grid.plan().uncollected_heaps_mb) {
    Words left_out;
    for (const auto& [program, mb] : heaps)
      if (mb == 0) left_out.push_back(program);
    if (!left_out.empty())
      cautions.push_back(
          fmt::format("The bound is looser where {} failed, in half of the memory or for another cause: {}.",
                      configuration, fmt::join(left_out, ", ")));
  }
  return cautions;
}

/// A page may hold a hundred thousand of these.
double shortened(double value) { return std::strtod(fmt::format("{:.6g}", value).c_str(), nullptr); }

Json plot_json(const Plot& plot) {
  Json json{{"title", plot.title},   {"x_title", plot.x_title}, {"y_title", plot.y_title},
            {"note", plot.note},     {"y_scale", plot.y_scale}, {"has_markers", plot.has_markers},
            {"ticks", Json::array()}};
  if (plot.x_scale) json["x_scale"] = *plot.x_scale;
  for (const auto& [place, label] : plot.ticks) json["ticks"].push_back({{"place", place}, {"label", label}});
  for (const Plot::Panel& panel : plot.panels) {
    Json marks = Json::array();
    for (const Plot::Mark& mark : panel.marks) {
      Json& one = marks.emplace_back(Json{mark.series, shortened(mark.place), shortened(mark.median)});
      if (mark.low < mark.high) one.insert(one.end(), {shortened(mark.low), shortened(mark.high)});
    }
    json["panels"].push_back({{"title", panel.title}, {"marks", marks}, {"frontier", panel.frontier}});
  }
  return json;
}

Table points_of(const Plot& plot) {
  Table table({"Programs", "Configuration", plot.x_title, plot.y_title, "low", "high"});
  for (const Plot::Panel& panel : plot.panels) {
    for (const Plot::Mark& mark : panel.marks) {
      const auto tick = std::ranges::find(plot.ticks, mark.place, &Plot::Tick::place);
      const bool has_interval = mark.low < mark.high;
      table.add({panel.title, plot.series[mark.series],
                 tick != plot.ticks.end() ? Table::Cell(tick->label) : Table::Cell(mark.place), mark.median,
                 has_interval ? mark.low : NAN, has_interval ? mark.high : NAN});
    }
  }
  return table;
}

class Publication {
public:
  Publication(const Sweep& sweep, const Comparison& comparison)
      : folder_(sweep.folder()),
        grid_(sweep, comparison),
        cautions_(cautions_for(grid_)),
        exhibits_(exhibits_of(grid_)) {
    const Verdict verdict(grid_);
    paragraphs_ = verdict.paragraphs();
    if (verdict.has_ratios()) {
      tables_.push_back({"ratios", "Ratios", verdict.method(), verdict.overall_table()});
      tables_.push_back({"ratios-by-program", "Ratios by program", verdict.method(), verdict.programs_table()});
    }
    tables_.push_back({"nominal", "Nominal statistics", nominal_caption(grid_), nominal_table(grid_)});

    // A figure that is saved must still say so.
    if (grid_.plan().method.purpose != Purpose::first_look) return;
    for (CaptionedTable& one : tables_) one.caption += fmt::format(" {}.", kFirstLook);
    for (Exhibit& exhibit : exhibits_)
      for (Plot& plot : exhibit.plots) plot.note += fmt::format(" {}.", kFirstLook);
  }

  /// `escape` is applied to what is not a table.
  std::string verdict_text(std::string (*escape)(const std::string&)) const {
    std::string text;
    for (const Words* paragraphs : {&cautions_, &paragraphs_})
      for (const std::string& paragraph : *paragraphs) text += escape(paragraph) + "\n\n";
    if (tables_.size() > 1) text += table_file(tables_.front().table, tables_.front().caption, "md");
    return text;
  }

  Json page_data(const std::string& failures) const {
    Json data{{"plan", grid_.plan().page_json()},
              {"candidates", grid_.candidates()},
              {"multiples", grid_.multiples()},
              {"modest_heap", grid_.modest_heap()},
              {"cautions", cautions_},
              {"verdict", paragraphs_},
              {"failures", failures},
              {"exhibits", Json::array()}};
    for (const auto& [name, title, caption, table] : tables_)
      data["tables"][name] = {{"title", title}, {"caption", caption}, {"rows", table.texts()}};
    for (const Exhibit& exhibit : exhibits_) {
      Json& plots = data["exhibits"].emplace_back(Json::array());
      for (const Plot& plot : exhibit.plots) plots.push_back(plot_json(plot));
    }
    return data;
  }

  void write_figures(const Words& formats) const {
    const fs::path folder = folder_ / kFiguresFolder;
    fs::create_directories(folder);
    for (const auto& [name, title, caption, table] : tables_)
      for (const char* format : kTableFormats)
        write_text(folder / fmt::format("{}.{}", name, format), table_file(table, caption, format));
    for (const char* format : kPlotFormats)
      for (const Exhibit& exhibit : exhibits_)
        if (formats.empty() || std::ranges::count(formats, format) != 0) write_plots(folder, exhibit, format);
    for (const Exhibit& exhibit : exhibits_)
      write_text(folder / (exhibit.name + ".csv"), points_of(chosen(exhibit)).csv());
  }

private:
  const Plot& chosen(const Exhibit& exhibit) const {
    return exhibit.plots[exhibit.plots.size() > 1 ? grid_.modest_heap() : 0];
  }

  void write_plots(const fs::path& folder, const Exhibit& exhibit, const char* format) const {
    Plot overall = chosen(exhibit);
    Plot by_program = overall;
    overall.panels.resize(1);
    by_program.panels.erase(by_program.panels.begin());
    for (const auto& [ending, plot] : {std::pair{"", &overall}, {"-by-program", &by_program}}) {
      const fs::path path = folder / fmt::format("{}{}.{}", exhibit.name, ending, format);
      if (!plot->panels.empty()) write_text(path, plot_file(*plot, format));
    }
  }

  fs::path folder_;
  Grid grid_;
  Words cautions_;
  Words paragraphs_;
  std::vector<CaptionedTable> tables_;
  std::vector<Exhibit> exhibits_;
};

}  // namespace

void publish_evaluation(const Sweep& sweep, const Comparison& comparison, const Words& formats) {
  const Publication publication(sweep, comparison);
  const fs::path page = sweep.folder() / kEvaluationPage;
  write_text(page, make_page("evaluation.js", publication.page_data(failures_text(sweep, comparison))));
  write_text(sweep.folder() / kVerdictFile, publication.verdict_text(markdown_text));
  fmt::print("\n{}\nThe page is {}, beside the figures.\n",
             publication.verdict_text([](const std::string& text) { return printable(text); }), page.string());
  // One of other runs must not stay beside the new ones.
  sweep.remove_figures();
  publication.write_figures(formats);
}

}  // namespace lab
