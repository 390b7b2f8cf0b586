#include "lab/figure/formats.h"

#include "lab/common/error.h"
#include "lab/common/process.h"

namespace lab {

std::string plot_file(const Plot& plot, const std::string& format) {
  if (format == "svg") return svg_of(plot);
  const TemporaryFolder folder;
  write_text(folder.path / "figure.svg", svg_of(plot));
  const auto [exit, output] =
      capture({.command = {"rsvg-convert", "--format=" + format, format == "png" ? "--zoom=3" : "--zoom=1",
                           "--output=figure", "figure.svg"},
               .directory = folder.path});
  if (!exit.failure.empty())
    throw Error("PDF and PNG need rsvg-convert, of the package librsvg2-bin: {}", last_message(output));
  return read_text(folder.path / "figure");
}

std::string table_file(const Table& table, const std::string& caption, const std::string& format) {
  if (format == "tex") return fmt::format("% {}\n{}", printable(caption), table.latex());
  if (format == "md") return fmt::format("{}\n{}\n", table.markdown(), markdown_text(printable(caption)));
  return table.csv();
}

}  // namespace lab
