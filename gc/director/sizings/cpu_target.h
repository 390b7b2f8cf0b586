/// Heap sizing by CPU control (Tavakolisomeh, Shimchenko, Österlund, Bruno, Ferreira and Wrigstad, MPLR 2023): after
/// each collection, move the target so that the collector's share of the process's CPU time nears a set one.
#pragma once

namespace gc::director::cpu_target {

/// What to multiply the target by, when the collector's share is `error` above the one wanted.
double adjustment(double error);

}  // namespace gc::director::cpu_target
