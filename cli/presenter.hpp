#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "report/document.hpp"

namespace weft {

/// `options`, then --report, --plot and --force.
std::vector<Option> with_picture_flags(std::vector<Option> options);
/// The same, then --timeline.
std::vector<Option> with_timeline_flags(std::vector<Option> options);

/// What --format and those flags ask for. Made before the work starts, so that a mistake in them
/// wastes none.
class Presenter {
 public:
  /// `runs` is how many a timeline would hold.
  explicit Presenter(const Arguments& arguments, std::size_t runs = 1);
  /// Takes any name for --report, and leaves it to the command to see that it can be written.
  static Presenter with_any_report(const Arguments& arguments);

  /// Prints the document and its notices, and then writes the files, even if printing failed.
  void present(const Document& document) const;

 private:
  Presenter(Format format, std::string report) : format_(format), report_(std::move(report)) {}
  void write_pictures(const Document& document) const;

  Format format_;
  std::string report_;
  std::string plot_;
  std::string timeline_;
  int jobs_ = 0;
};

}  // namespace weft
