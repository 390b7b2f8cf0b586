/// How jcmd, jmap and jstack reach the VM. A tool makes the file .attach_pidPID and sends SIGQUIT. Only then does the
/// VM start a thread that listens at /tmp/.java_pidPID, and serves one connection at a time.
#pragma once

namespace runtime {

/// These two are for the thread that dispatches signals. The first comes once, before the other. It listens at once if
/// a flag says so, or if no signal could ask for that later.
void prepare_for_attach(bool hears_signals);
/// Whether a SIGQUIT came from a tool, for which it then listens.
bool listen_if_asked();

/// Before the process exits.
void remove_attach_socket();

}  // namespace runtime
