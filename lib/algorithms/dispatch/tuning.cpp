#include "algorithms/dispatch/tuning.hpp"

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "algorithms/codegen/registry.hpp"
#include "algorithms/dispatch/specialise.hpp"
#include "support/embedded.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/os/environment.hpp"
#include "support/os/file.hpp"

namespace hipjit {

const EmbeddedFiles& embedded_tunings();

namespace {

using Json = nlohmann::json;

// The user's file:
//   {"version": 1, "rows": [{"family": F, "target": T, "bytes": N, "values": {NAME:
//   INTEGER...}}...]}
constexpr int k_file_version = 1;
constexpr int k_deepest_value = 16;

/// The family's table, with its present name added as "family".
Json shipped_table(const std::string& family) {
  for (const EmbeddedFile& file : embedded_tunings().files) {
    if (file.name != family && !contains(file.contents, format(R"("former_name": "{}")", family)))
      continue;
    Json table = Json::parse(file.contents);
    table["family"] = file.name;
    return table;
  }
  fail(ErrorKind::invalid_argument, "there are no tunings for '{}'", family);
}

/// Stops at the first byte that is wrong, however long the file is.
Json parse_file(const std::string& path) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "re"), std::fclose);
  if (!file) fail_with_errno("cannot read it");
  // Copying and printing a value recurse.
  return Json::parse(file.get(), [](int depth, Json::parse_event_t, Json&) {
    if (depth > k_deepest_value) fail(ErrorKind::invalid_argument, "it is nested too deeply");
    return true;
  });
}

/// The file's rows. Only values that are candidates are trusted: the kernels are right for those.
Json checked_rows(Json file) {
  if (file.at("version") != k_file_version)
    fail(ErrorKind::invalid_argument, "its version is not {}", k_file_version);
  if (!file.at("rows").is_array()) fail(ErrorKind::invalid_argument, "its rows are no list");
  for (Json& row : file.at("rows")) {
    const Json table = shipped_table(row.at("family"));
    const Json& candidates = table.at("candidates");
    row["family"] = table.at("family");
    if (!row.at("target").is_string() || !row.at("bytes").is_number_unsigned() ||
        !row.at("values").is_object())
      fail(ErrorKind::invalid_argument, "a row is malformed");
    if (row.at("target") == "cpu" && row.at("values").contains("threads"))
      fail(ErrorKind::invalid_argument, "the cpu device's blocks have one thread");
    for (const auto& [name, value] : row.at("values").items()) {
      if (std::ranges::count(candidates.at(name), value) == 0)
        fail(ErrorKind::invalid_argument, "{} cannot be {}", name, value.dump());
    }
  }
  return file.at("rows");
}

/// A bad file at the default place costs only speed; one that the user named is an error.
Json read_user_rows(bool is_strict) {
  const std::string path = tuning_file_path();
  try {
    if (is_strict || is_file(path)) return checked_rows(parse_file(path));
  } catch (const std::exception& error) {
    if (is_strict)
      fail(ErrorKind::invalid_argument, "HIPJIT_TUNING names {}, which is no tuning file: {}", path,
           error.what());
    log::warn("ignoring the tuning file {}: {}", path, error.what());
  }
  return Json::array();
}

void apply_shipped_row(const Json& rows, std::string_view target, std::size_t item_bytes,
                       Json& values) {
  const Json* best = nullptr;
  for (const Json& row : rows) {
    const std::size_t limit = row.value("bytes", SIZE_MAX);
    if (row.at("target") == target && limit >= item_bytes &&
        (!best || limit < best->value("bytes", SIZE_MAX)))
      best = &row;
  }
  if (best) values.update(*best);
}

Json parse_overrides(const std::string& family, std::string_view overrides) {
  Json values = Json::object();
  for (const std::string& setting : split(overrides, " ,")) {
    const Strings parts = split(setting, ".=");
    int value = 0;
    if (parts.size() != 3 ||
        std::from_chars(parts[2].data(), parts[2].data() + parts[2].size(), value).ptr !=
            parts[2].data() + parts[2].size()) {
      fail(ErrorKind::invalid_argument, "'{}' is not of the form family.name=integer", setting);
    }
    const Json table = shipped_table(parts[0]);
    const Json& rows = table.at("rows");
    const std::string& name = parts[1];
    if (!rows[0].contains(name) || name == "target" || name == "bytes")
      fail(ErrorKind::invalid_argument, "{} has no tuning named '{}'", parts[0], name);
    // Zero turns something off, but only where a shipped row does so. Elsewhere it is a divisor.
    const bool may_be_zero =
        std::ranges::any_of(rows, [&](const Json& row) { return row.value(name, 1) == 0; });
    if (value < (may_be_zero ? 0 : 1))
      fail(ErrorKind::invalid_argument, "{}.{} cannot be {}", parts[0], name, value);
    if (table.at("family") == family) values[name] = value;
  }
  return values;
}

bool is_row_for(const Json& row, const std::string& family, const std::string& architecture,
                std::size_t item_bytes) {
  return row.at("family") == family && row.at("target") == architecture &&
         row.at("bytes") == item_bytes;
}

Json resolve(const std::string& family, const std::string& architecture, std::size_t item_bytes,
             std::string_view overrides) {
  const std::string like = architecture.starts_with("cpu:")
                               ? std::string(Target(architecture).architecture().name)
                               : architecture;
  const char* const vendor = Target(like).is_nvidia() ? "nvidia"
                             : Target(like).is_amd()  ? "amd"
                                                      : "cpu";
  const Json table = shipped_table(family);
  Json values = Json::object();
  for (const char* target : {"any", vendor, like.c_str()})
    apply_shipped_row(table.at("rows"), target, item_bytes, values);

  static const Json& user_rows =
      *new Json(read_user_rows(environment("HIPJIT_TUNING").has_value()));
  for (const Json& row : user_rows) {
    if (is_row_for(row, family, architecture, item_bytes)) values.update(row.at("values"));
  }
  values.update(parse_overrides(family, overrides));
  return values;
}

}  // namespace

const void* find_tuning(const TuningKey& key, std::shared_ptr<void> (*parse)(const TuningLookup&)) {
  static auto& parsed = *new Registry<std::shared_ptr<void>>;
  const auto make = [&] {
    const Json values = resolve(key.family, Target(key.target).processor(), key.item_bytes,
                                key.overrides ? key.overrides : "");
    return parse([&](const char* name) { return values.at(name).get<int>(); });
  };
  return parsed.find_or_make(bytes_of(&key), make).second.get();
}

void check_overrides(const char* overrides) {
  static auto& checked = *new Registry<bool>;
  checked.find_or_make(bytes_of(&overrides),
                       [&] { return parse_overrides("", overrides).empty(); });
}

std::vector<std::string> tuning_candidates(const std::string& family) {
  const Json table = shipped_table(family);
  Strings combinations{""};
  for (const auto& [name, values] : table.at("candidates").items()) {
    Strings longer;
    for (const std::string& start : combinations) {
      for (const Json& value : values)
        longer.emplace_back(trim(format("{} {}.{}={}", start, family, name, value.get<int>())));
    }
    combinations = std::move(longer);
  }
  return combinations;
}

std::string tuning_file_path() {
  if (const auto named = environment("HIPJIT_TUNING")) return *named;
  if (const auto folder = environment("XDG_CONFIG_HOME")) return *folder + "/hipjit/tuning.json";
  const auto home = environment("HOME");
  return home ? *home + "/.config/hipjit/tuning.json" : "";
}

void save_tuning(const std::string& family, const std::string& target, std::size_t item_bytes,
                 std::string_view overrides) {
  const std::string path = tuning_file_path();
  if (path.empty())
    fail(ErrorKind::invalid_argument, "there is no HOME to save tunings in: set HIPJIT_TUNING");
  const std::string architecture = Target(target).processor();
  Json rows = Json::array();
  for (const Json& row : read_user_rows(environment("HIPJIT_TUNING") && is_file(path))) {
    if (!is_row_for(row, family, architecture, item_bytes)) rows.push_back(row);
  }
  if (!overrides.empty()) {
    rows.push_back({{"family", family},
                    {"target", architecture},
                    {"bytes", item_bytes},
                    {"values", parse_overrides(family, overrides)}});
  }
  std::error_code reported_by_the_write;
  std::filesystem::create_directories(std::filesystem::path(path).parent_path(),
                                      reported_by_the_write);
  write_file_atomically(path, Json{{"version", k_file_version}, {"rows", rows}}.dump(2) + "\n");
}

}  // namespace hipjit
