#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace ascemu::gui {

// Asks for a file to open or to write.
class FileDialog {
 public:
  struct Request {
    std::string title;
    // Only files with this extension are listed.
    std::string extension;
    // Given for a file to write, and then one that exists must be confirmed.
    std::string new_name;
    std::function<void(const std::string& path)> accept;
  };

  void ask(Request request);
  void close() { open_ = false; }
  void draw();

 private:
  struct Item {
    std::string name;
    bool is_folder = false;
  };

  void enter(const std::filesystem::path& folder);
  void choose(const std::string& name);

  bool open_ = false;
  Request request_;
  std::filesystem::path folder_;
  std::vector<Item> items_;
  std::string name_;
  std::string warning_;
  // The file that the user has been warned about.
  std::filesystem::path to_replace_;
};

}  // namespace ascemu::gui
