#pragma once

#include "ui/gui/pane.h"

// The panels that keep no state of their own.

namespace ascemu::gui {

class App;

void draw_start_screen(App& app, const ImRect& screen);
void draw_toolbar(App& app, Session& session, const ImRect& box);
void draw_status_bar(Session& session, const ImRect& box);

// These fill the body of a pane.
void draw_findings(Session& session);
void draw_variables(Session& session);
void draw_instruction(Session& session);
void draw_pipes(Session& session);
void draw_history(Session& session);
void draw_registers(Session& session);

// `gesture` is what opens a tensor.
std::string variable_tip(const debug::Variables& variables, const debug::Variable& variable, std::string_view gesture);

}  // namespace ascemu::gui
