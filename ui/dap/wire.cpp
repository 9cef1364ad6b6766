#include "ui/dap/wire.h"

#include <charconv>
#include <istream>
#include <ostream>

namespace ascemu::dap {
namespace {

constexpr size_t kMostMessageBytes = size_t{4} << 20;
constexpr int kDeepestMessage = 64;

// Whatever a broken message has left before it, a header is found by its name.
std::optional<std::string_view> stated_length(std::string_view line) {
  constexpr std::string_view kName = "Content-Length:";
  const size_t at = line.rfind(kName);
  if (at == line.npos) return std::nullopt;
  line.remove_prefix(at + kName.size());
  return line.substr(std::min(line.find_first_not_of(' '), line.size()));
}

Json reply_to(const Json& request, bool success) {
  const auto echo = [&request](const char* name, const Json& otherwise) {
    return request.contains(name) && request[name].is_string() == otherwise.is_string() &&
                   (request[name].is_string() || request[name].is_number_integer())
               ? request[name]
               : otherwise;
  };
  return {
      {"type", "response"}, {"request_seq", echo("seq", 0)}, {"command", echo("command", "")}, {"success", success}};
}

}  // namespace

std::optional<std::string> Wire::next_body() {
  std::optional<size_t> length;
  bool has_header = false;
  for (std::string line; std::getline(from_, line);) {
    if (line.ends_with('\r')) line.pop_back();
    if (const std::optional<std::string_view> digits = stated_length(line)) {
      size_t value = 0;
      const auto [end, error] = std::from_chars(digits->begin(), digits->end(), value);
      length = error == std::errc() && end == digits->end() && value <= kMostMessageBytes ? std::optional(value)
                                                                                          : std::nullopt;
    }
    has_header = has_header || !line.empty();
    if (!line.empty() || !has_header) continue;
    if (!length) throw std::invalid_argument("a message needs a Content-Length of at most 4 MiB");
    std::string body(*length, '\0');
    if (!from_.read(body.data(), std::ssize(body))) throw std::invalid_argument("the input ends inside a message");
    return body;
  }
  return std::nullopt;
}

std::optional<Json> Wire::next_request() {
  for (;;) {
    Json message;
    try {
      const std::optional<std::string> body = next_body();
      if (!body) return std::nullopt;
      message = Json::parse(*body, [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
        if (depth > kDeepestMessage) throw std::invalid_argument("the message is nested too deeply");
        return true;
      });
      if (message.at("type") != "request" || !message.at("seq").is_number_integer() ||
          !message.at("command").is_string()) {
        throw std::invalid_argument("a request has the type \"request\", a number as its seq, and a command");
      }
      return message;
    } catch (const std::exception& error) {
      refuse(message, error.what());
    }
  }
}

void Wire::respond(const Json& request, Json body) {
  Json reply = reply_to(request, true);
  if (!body.is_null()) reply["body"] = std::move(body);
  send(std::move(reply));
}

void Wire::refuse(const Json& request, const std::string& message) {
  Json reply = reply_to(request, false);
  reply["message"] = message;
  reply["body"] = Json::object();
  send(std::move(reply));
}

void Wire::send_event(const char* name, Json body) {
  send({{"type", "event"}, {"event", name}, {"body", std::move(body)}});
}

void Wire::send(Json message) {
  message["seq"] = ++sent_;
  const std::string text = message.dump(-1, ' ', false, Json::error_handler_t::replace);
  to_ << "Content-Length: " << text.size() << "\r\n\r\n" << text << std::flush;
}

}  // namespace ascemu::dap
