#include "engines/clang/resident/file_system.hpp"

#include <llvm/Support/MemoryBuffer.h>

namespace hipjit {
namespace {

namespace vfs = llvm::vfs;

class ReadFile : public vfs::File {
 public:
  ReadFile(const vfs::Status& status, std::string contents)
      : m_status(vfs::Status::copyWithNewSize(status, contents.size())),
        m_contents(std::move(contents)) {}

  llvm::ErrorOr<vfs::Status> status() override { return m_status; }
  std::error_code close() override { return {}; }

  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine& name, int64_t,
                                                               bool, bool) override {
    return llvm::MemoryBuffer::getMemBufferCopy(m_contents, name);
  }

 private:
  vfs::Status m_status;
  std::string m_contents;
};

class RecordingFileSystem : public vfs::ProxyFileSystem {
 public:
  explicit RecordingFileSystem(DependencyRecorder& recorder)
      : ProxyFileSystem(vfs::getRealFileSystem()), m_recorder(recorder) {}

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine& twine) override {
    const std::string path = twine.str();
    if (is_virtual(path)) return not_found();
    if (!is_device_library(path) && m_recorder.look_up(path) == Dependency::Kind::absent)
      return not_found();
    return ProxyFileSystem::status(path);
  }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine& twine) override {
    const std::string path = twine.str();
    if (is_virtual(path)) return not_found();
    if (is_device_library(path)) return ProxyFileSystem::openFileForRead(path);
    auto contents = m_recorder.read(path);
    if (!contents) return std::error_code(errno, std::generic_category());
    const auto status = ProxyFileSystem::status(path);
    if (!status) return status.getError();
    return std::make_unique<ReadFile>(*status, std::move(*contents));
  }

 private:
  static std::error_code not_found() {
    return std::make_error_code(std::errc::no_such_file_or_directory);
  }
  static bool is_virtual(const std::string& path) { return path.starts_with(k_virtual_root); }
  // These are tracked with the toolchain.
  static bool is_device_library(const std::string& path) { return path.ends_with(".bc"); }

  DependencyRecorder& m_recorder;
};

}  // namespace

FileSystemPointer make_memory_file_system(const VirtualFiles& files) {
  auto system = llvm::makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  for (const auto& [path, contents] : files.files()) {
    system->addFile(
        path, 0,
        llvm::MemoryBuffer::getMemBuffer(contents, path, /*RequiresNullTerminator=*/false));
  }
  return system;
}

FileSystemPointer make_recording_file_system(DependencyRecorder& recorder) {
  return llvm::makeIntrusiveRefCnt<RecordingFileSystem>(recorder);
}

}  // namespace hipjit
