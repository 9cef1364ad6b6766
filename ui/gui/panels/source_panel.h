#pragma once

#include <map>

#include "ui/gui/pane.h"

namespace ascemu::gui {

class SourcePanel {
 public:
  explicit SourcePanel(Session& session) : session_(session) {}

  void draw(const ImRect& box);

 private:
  // Sums over the cores of one launch.
  struct LineCost {
    uint64_t count = 0;
    double work = 0;
    double waiting = 0;
    double critical = 0;
    Pipe pipe = Pipe::S;
    double most_work = 0;
  };
  // The lines of one file that a view has last been scrolled to.
  struct Focus {
    debug::SourceLine first;
    debug::SourceLine last;
    uint64_t moves = 0;
    float height = 0;
    bool operator==(const Focus&) const = default;
  };

  void sum_costs();
  // That of the finding's other party, if one is shown.
  std::optional<debug::SourceLine> other_line() const;
  void draw_view(size_t view, const ImRect& box, debug::SourceLine first, debug::SourceLine last);
  void draw_line(debug::SourceLine line, const ImRect& box);
  float draw_code(debug::SourceLine line, const ImRect& box);
  void describe_name(debug::SourceLine line, float x);
  void draw_gutter(debug::SourceLine line, const ImRect& box, bool hovered);

  Session& session_;
  std::map<uint32_t, std::vector<std::vector<SyntaxRun>>> syntax_;
  const debug::Launch* costed_ = nullptr;
  std::map<debug::SourceLine, LineCost> costs_;
  double all_work_ = 0;
  Focus focus_[2];
};

}  // namespace ascemu::gui
