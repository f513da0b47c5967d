#include "studio/server/server.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <regex>
#include <thread>

#include "analysis/resources.hpp"
#include "framework/core/error.hpp"
#include "framework/core/plugin_library.hpp"
#include "io/files.hpp"
#include "io/input_rules.hpp"
#include "io/output/folder_lock.hpp"
#include "io/parse_json.hpp"
#include "studio/server/bounded_server.hpp"
#include "studio/server/guards.hpp"
#include "studio/server/workers.hpp"
#include "studio/server/workspace.hpp"
#include "studio/wire/message.hpp"

namespace weft {
namespace {

using httplib::Request;
using httplib::Response;

constexpr const char *loopback = "127.0.0.1", *binary_type = "application/octet-stream";
constexpr int usual_port = 8642;
// Each open connection takes one, and a browser keeps up to six.
constexpr std::size_t thread_count = 24;

/// The library would compress text as it sends it, which takes longer than sending it does.
void reply(Response& response, std::string bytes, const char* type) {
  if (bytes.empty()) return response.set_content("", type);
  const auto held = std::make_shared<const std::string>(std::move(bytes));
  response.set_content_provider(
      held->size(), type, [held](std::size_t first, std::size_t count, httplib::DataSink& sink) {
        return first <= held->size() && count <= held->size() - first &&
               sink.write(held->data() + first, count);
      });
}

/// Reads the files of the installation that the page needs, by name. That is done first, since they
/// lie outside the folders that the studio is confined to.
std::map<std::string, std::string> installed_files(const std::filesystem::path& folder) {
  std::map<std::string, std::string> files;
  std::error_code error;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder, error)) {
    if (entry.is_regular_file())
      files[entry.path().lexically_relative(folder)] = read_file(entry, most_request_bytes);
  }
  return files;
}

WorkerCommand worker_command(const std::string& opened) {
  WorkerCommand words{installed("libexec/weft/weft-studio-worker"), opened};
  std::ranges::copy(plugin_libraries(), std::back_inserter(words));
  return words;
}

}  // namespace

std::vector<std::filesystem::path> studio_places(const std::string& opened) {
  return {".", opened.empty() ? "." : opened};
}

class StudioServer::Site {
 public:
  explicit Site(const ServerOptions& options)
      : opened_(options.opened),
        reader_(worker_command(opened_)),
        engine_(worker_command(opened_), options.engine) {
    if (!page_.contains("index.html"))
      throw InputError(
          "this weft was built without the studio's page; install Node.js and npm, and run "
          "./bootstrap build");
    confine_inputs(studio_places(opened_));
    configure();
    serve_page();
    serve_files();
    serve_workers();
    bind(options.port);
    listener_ = std::thread([this] { server_.listen_after_bind(); });
    while (!server_.is_running()) std::this_thread::yield();
  }

  ~Site() {
    engine_.stop_waiting();
    server_.stop();
    listener_.join();
  }
  Site(const Site&) = delete;
  Site& operator=(const Site&) = delete;

  std::string address() const {
    return fmt::format("http://{}:{}/?token={}", loopback, port_, token_);
  }

 private:
  void configure() {
    server_.new_task_queue = [] { return new httplib::ThreadPool(thread_count); };
    // By default a second server could take the same port, and get some of the requests.
    server_.set_socket_options([](socket_t socket) {
      const int yes = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    });
    server_.set_tcp_nodelay(true)
        .set_keep_alive_max_count(10000)
        .set_keep_alive_timeout(2)
        .set_read_timeout(2)
        .set_write_timeout(30);
    server_.set_payload_max_length(most_request_bytes);
    server_.set_default_headers({{"Cache-Control", "no-store"},
                                 {"Referrer-Policy", "same-origin"},
                                 {"X-Content-Type-Options", "nosniff"},
                                 {"Cross-Origin-Resource-Policy", "same-origin"},
                                 {"Content-Security-Policy",
                                  "default-src 'self'; img-src 'self' data: blob:; base-uri "
                                  "'none'; form-action 'none'; frame-ancestors 'none'"}});
    server_.set_pre_routing_handler([this](const Request& request, Response& response) {
      const std::optional<Denial> denial =
          deny({request.method, request.get_param_value("token"), request.get_header_value("Host"),
                request.get_header_value("Origin"), request.get_header_value("Content-Length"),
                request.has_header("Transfer-Encoding") || request.has_header("Content-Encoding")},
               token_);
      if (!denial) return httplib::Server::HandlerResponse::Unhandled;
      response.status = denial->status;
      response.set_header("Connection", "close");
      // Giving up after the last byte closes the connection, so that no body is read.
      response.set_content_provider(
          denial->reason.size(), "text/plain; charset=utf-8",
          [reason = denial->reason](std::size_t, std::size_t, httplib::DataSink& sink) {
            sink.write(reason.data(), reason.size());
            return false;
          });
      return httplib::Server::HandlerResponse::Handled;
    });
    server_.set_exception_handler(
        [](const Request&, Response& response, const std::exception_ptr& thrown) {
          response.status = 400;
          try {
            std::rethrow_exception(thrown);
          } catch (const std::exception& error) {
            reply(response, error.what(), "text/plain; charset=utf-8");
          }
        });
  }

  void bind(int wanted) {
    port_ = wanted < 0 ? usual_port : wanted;
    if (port_ > 0 && server_.bind_to_port(loopback, port_)) return;
    port_ = wanted > 0 ? -1 : server_.bind_to_any_port(loopback);
    if (port_ < 0)
      throw InputError(fmt::format(
          "--port: {} is in use, or not allowed; choose another, or 0 for any that is free",
          wanted));
  }

  void serve_page() {
    // The page's own script and styles need the token too.
    page_["index.html"] = std::regex_replace(page_["index.html"], std::regex(R"(studio\.(js|css))"),
                                             "$&?token=" + token_);
    for (const auto& [address, file, type] :
         {std::array{"/", "index.html", "text/html; charset=utf-8"},
          {"/studio.js", "studio.js", "text/javascript; charset=utf-8"},
          {"/studio.css", "studio.css", "text/css; charset=utf-8"}})
      server_.Get(address, [bytes = page_[file], media = type](const Request&, Response& response) {
        reply(response, bytes, media);
      });
  }

  /// Serves a function from a JSON body to bytes.
  void post(const std::string& name, const char* type,
            const std::function<std::string(const Json&)>& answer) {
    server_.Post("/api/" + name, [=](const Request& request, Response& response) {
      reply(response, answer(parse_json<Json>(request.body)), type);
    });
  }

  /// Serves a function from a JSON body to JSON. One of them runs at a time.
  void post(const std::string& name, const std::function<Json(const Json&)>& answer) {
    post(name, "application/json", [=, this](const Json& request) {
      const std::lock_guard lock(files_guard_);
      return compact(answer(request));
    });
  }

  void serve_files() {
    post("start", [this](const Json&) {
      return Json{{"folder", std::filesystem::current_path().string()},
                  {"opened", opened_},
                  {"kind", FolderLock::holder(opened_) == FolderLock::Holder::some
                               ? "run"
                               : kind_of_entry(opened_)},
                  {"unsaved", list_unsaved()}};
    });
    post("example", [this](const Json& request) { return Json(examples_.at(request.at("path"))); });
    post("folder", [](const Json& request) { return list_folder(request.at("path")); });
    post("text", [](const Json& request) { return Json(read_source(request.at("path"))); });
    post("save", [](const Json& request) {
      return save_sources(request.at("files"), request.at("overwrites"));
    });
    post("unsaved", [](const Json& request) { return read_unsaved(request.at("path")); });
    post("keep", [](const Json& request) {
      store_unsaved(request.at("path"), request.at("state"));
      return Json();
    });
    server_.Get("/api/picture", [](const Request& request, Response& response) {
      std::string bytes = read_picture_file(request.get_param_value("path"));
      const char* const type = bytes.starts_with("\x89PNG") ? "image/png" : "image/jpeg";
      reply(response, std::move(bytes), type);
    });
  }

  void serve_workers() {
    post("ask", binary_type, [this](const Json& question) { return reader_.ask(question); });
    post("news", binary_type,
         [this](const Json& request) { return engine_.news(request.at("seen")); });
    post("command", binary_type, [this](const Json& command) {
      if (command.at("type").get<std::string>() == "quit")
        throw InputError("only its terminal can stop the studio");
      engine_.send(command);
      return std::string();
    });
  }

  std::string opened_, token_ = new_token();
  std::map<std::string, std::string> page_ = installed_files(resource("studio")),
                                     examples_ = installed_files(resource("configs"));
  ReaderLink reader_;
  EngineLink engine_;
  std::mutex files_guard_;
  BoundedServer server_;
  int port_ = 0;
  std::thread listener_;
};

StudioServer::StudioServer(const ServerOptions& options) : site_(std::make_unique<Site>(options)) {}

StudioServer::~StudioServer() = default;

std::string StudioServer::address() const { return site_->address(); }

}  // namespace weft
