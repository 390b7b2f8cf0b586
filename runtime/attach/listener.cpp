#include "runtime/attach/listener.h"

#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <optional>
#include <thread>

#include "runtime/attach/operations.h"
#include "support/flag.h"
#include "support/log.h"
#include "support/process_id.h"
#include "support/text.h"
#include "vm/threads/java_thread.h"
#include "vm/threads/os_thread.h"

namespace runtime {
namespace {

support::Flag<bool> disables_attach{"DisableAttachMechanism", false, "Do not let jcmd, jmap or jstack attach"};
support::Flag<bool> listens_at_once{"StartAttachListener", false,
                                    "Open the socket for those tools at the start, and not when the first one asks"};

const support::Log attach_log{"attach"};

/// Room for a path of the greatest length, several times over.
constexpr std::size_t kLargestRequest = 16 << 10;
/// A peer that is silent for this long no longer holds up the others.
constexpr timeval kPatienceWithPeer{.tv_sec = 10};

/// Guards the socket's file and these two.
std::mutex listener_mutex;
int listening_socket = -1;
bool is_exiting = false;

/// The tools look in /tmp, whatever TMPDIR says.
std::string socket_path() { return support::with_process_id("/tmp/.java_pid%p"); }

/// Empty if the peer stops early or sends too much.
std::optional<AttachRequest> read_request(int peer) {
  constexpr std::ptrdiff_t kStrings = 5;
  std::string text;
  while (std::ranges::count(text, '\0') < kStrings) {
    char piece[1024];
    const ssize_t size = TEMP_FAILURE_RETRY(recv(peer, piece, sizeof piece, 0));
    if (size <= 0 || text.size() + size > kLargestRequest) return std::nullopt;
    text.append(piece, size);
  }
  const std::vector<std::string_view> views = support::split(text, '\0');
  const std::vector<std::string> strings(views.begin(), views.end());
  return AttachRequest{strings[0], strings[1], {strings[2], strings[3], strings[4]}};
}

void send_reply(int peer, std::string_view reply) {
  while (!reply.empty()) {
    const ssize_t sent = TEMP_FAILURE_RETRY(send(peer, reply.data(), reply.size(), MSG_NOSIGNAL));
    if (sent < 0) return;
    reply.remove_prefix(sent);
  }
}

bool is_same_user(int peer) {
  ucred credentials{};
  socklen_t size = sizeof credentials;
  return getsockopt(peer, SOL_SOCKET, SO_PEERCRED, &credentials, &size) == 0 && credentials.uid == geteuid();
}

void serve_peer(int peer) {
  for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO})
    setsockopt(peer, SOL_SOCKET, option, &kPatienceWithPeer, sizeof kPatienceWithPeer);
  // Read in any case: closing on unread bytes would reset the connection, and the peer would never hear why.
  const std::optional<AttachRequest> request = read_request(peer);
  if (!is_same_user(peer)) return send_reply(peer, refusal("only the user who runs minivm may attach to it"));
  send_reply(peer, request ? answer(*request) : refusal("the request is incomplete, or longer than 16 KiB"));
}

/// Until the socket is shut down.
void serve_peers(int socket) {
  vm::set_os_name("Attach Listener");
  for (;;) {
    if (const int peer = accept4(socket, nullptr, nullptr, SOCK_CLOEXEC); peer >= 0) {
      serve_peer(peer);
      close(peer);
    } else if (errno == EINVAL) {
      break;
    } else {
      std::this_thread::sleep_for(std::chrono::milliseconds(100));  // the program may have used up the descriptors
    }
  }
  close(socket);
}

/// A tool connects as soon as it sees the file, which therefore gets its name last. False with errno set.
bool publish_socket(int socket) {
  const std::string draft = socket_path() + ".tmp";
  sockaddr_un address{.sun_family = AF_UNIX};
  draft.copy(address.sun_path, sizeof address.sun_path - 1);
  unlink(draft.c_str());
  // The file takes its mode from the socket, and so never has a wider one.
  if (fchmod(socket, S_IRUSR | S_IWUSR) != 0 ||
      bind(socket, reinterpret_cast<sockaddr*>(&address), sizeof address) != 0)
    return false;
  if (listen(socket, SOMAXCONN) == 0 && rename(draft.c_str(), socket_path().c_str()) == 0) return true;
  const int error = errno;
  unlink(draft.c_str());
  errno = error;
  return false;
}

void start_listening() {
  const std::lock_guard lock(listener_mutex);
  if (is_exiting) return;
  if (listening_socket >= 0) {
    if (access(socket_path().c_str(), F_OK) == 0) return;
    shutdown(std::exchange(listening_socket, -1), SHUT_RDWR);  // something has cleaned /tmp
  }
  const int socket = ::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (socket < 0 || !publish_socket(socket)) {
    attach_log.warning("Cannot listen at {}: {}", socket_path(), std::strerror(errno));
  } else if (!vm::spawn(0, [socket] { serve_peers(socket); })) {
    attach_log.warning("The system refuses to start the thread that listens for tools");
    unlink(socket_path().c_str());
  } else {
    listening_socket = socket;
    return;
  }
  if (socket >= 0) close(socket);
}

/// Root's file counts too, so that its tool hears why it is refused.
bool has_tool_asked(const char* path) {
  struct stat status = {};
  return lstat(support::with_process_id(path).c_str(), &status) == 0 &&
         (status.st_uid == geteuid() || status.st_uid == 0);
}

}  // namespace

void prepare_for_attach(bool hears_signals) {
  // A tool would take the socket of a killed process with our id for ours, and send no signal.
  unlink(socket_path().c_str());
  if (!*disables_attach && (*listens_at_once || !hears_signals)) start_listening();
}

bool listen_if_asked() {
  if (*disables_attach || !(has_tool_asked(".attach_pid%p") || has_tool_asked("/tmp/.attach_pid%p"))) return false;
  start_listening();
  return true;
}

void remove_attach_socket() {
  const std::lock_guard lock(listener_mutex);
  is_exiting = true;
  if (listening_socket >= 0) unlink(socket_path().c_str());
}

}  // namespace runtime
