#pragma once

#include <iosfwd>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

namespace ascemu::dap {

using Json = nlohmann::json;

// The framing of the Debug Adapter Protocol: a Content-Length header, an empty line, and that much JSON.
class Wire {
 public:
  Wire(std::istream& from, std::ostream& to) : from_(from), to_(to) {}

  // The next request, which has a `seq` and a `command`; nothing at the end of the input. Any other message gets an
  // error reply here.
  std::optional<Json> next_request();
  void respond(const Json& request, Json body);
  void refuse(const Json& request, const std::string& message);
  void send_event(const char* name, Json body = Json::object());

 private:
  // Throws std::invalid_argument.
  std::optional<std::string> next_body();
  void send(Json message);

  std::istream& from_;
  std::ostream& to_;
  int64_t sent_ = 0;
};

}  // namespace ascemu::dap
