/// A published experiment, read from a file of lab/experiments: tables whose rows are configurations of a sweep, with
/// the source's figures.
#pragma once

#include "lab/sweep/comparison.h"
#include "lab/sweep/frontier.h"

namespace lab {

class Experiment {
public:
  /// `scale` is quick, default or full.
  Experiment(const fs::path& path, const std::string& scale, const Words& extra_flags);

  /// Rows with the same arguments share their runs.
  const Plan& plan() const { return plan_; }
  /// Markdown. A frontier is also drawn, into the sweep's folder.
  std::string tables(const Sweep& sweep, const Comparison& comparison) const;

private:
  struct Column {
    std::string metric;
    std::string heading;
    bool shows_change;
  };
  struct Row {
    std::string label;
    std::size_t configuration;
    bool is_baseline;                              ///< of the rows below it
    std::map<std::string, std::string> published;  ///< by metric
  };
  struct ResultTable {
    std::string title;
    std::vector<Column> columns;
    std::vector<Row> rows;             ///< program by program
    std::optional<Frontier> frontier;  ///< of its two columns, without the figures
  };

  /// What a table's rows run.
  struct Subject {
    std::string name;
    std::string label;  ///< empty if the table has only one
    std::string arguments;
    Words from_suite;  ///< the arguments that follow those
  };

  static std::vector<Subject> subjects_of(const JsonPart& table, const std::string& suite);
  void read(const JsonPart& json, const std::string& scale, const fs::path& folder);
  void add_rows(const JsonPart& table, const JsonPart& values, const std::string& shared, const Subject& subject);
  std::size_t configuration_for(const std::string& name, Words arguments);
  static Frontier frontier_of(const ResultTable& table, const Comparison& comparison);
  static std::string markdown(const ResultTable& table, const Comparison& comparison);

  std::string title_;
  std::string published_;
  std::vector<ResultTable> tables_;
  Plan plan_;
};

}  // namespace lab
