#include "commands/doctor_sharing.hpp"

#include <nlohmann/json.hpp>

#include "compile/embedded.hpp"
#include "deploy/bundles/bundle.hpp"
#include "deploy/redis/redis.hpp"
#include "deploy/server/client.hpp"
#include "support/error.hpp"
#include "support/os/environment.hpp"

namespace hipjit::cli {
namespace {

std::string or_its_error(const std::function<std::string()>& examine) {
  try {
    return examine();
  } catch (const Error& error) {
    return format("not used: {}", error.what());
  }
}

std::string examine_bundle(const std::string& path) {
  const BundleInfo info = Bundle::open(path).info();
  const bool is_current = info.kernels == embedded_headers().digest;
  return format(
      "for {}{}", join(info.targets, ", "),
      is_current
          ? ""
          : "; any algorithms in it are another build's, and need `hipjit bundle` to renew them");
}

std::string examine_remote() {
  Redis::require_support();
  const RedisSettings settings = RedisSettings::from(Settings::capture()).value();
  const auto deadline = std::chrono::steady_clock::now() + settings.timeout;
  const auto answer = Redis(settings.address, deadline).call({"GET", "hipjit:doctor"}, deadline);
  if (!answer.error.empty()) fail(ErrorKind::system, "it refused GET with {}", answer.error);
  return settings.read_only ? "answers; read-only" : "answers";
}

}  // namespace

void examine_sharing(nlohmann::ordered_json& report) {
  int number = 0;
  for (const std::string& path : split(environment("HIPJIT_BUNDLES").value_or(""), ":")) {
    report["sharing"][format("bundle {}", ++number)] =
        path + ", " + or_its_error([&] { return examine_bundle(path); });
  }
  if (environment("HIPJIT_SERVER")) {
    report["sharing"]["server"] = server_answers(Settings::capture())
                                      ? "answers"
                                      : "not used: it is absent, or of another user or build";
  }
  if (environment("HIPJIT_REMOTE")) report["sharing"]["Redis"] = or_its_error(examine_remote);
}

}  // namespace hipjit::cli
