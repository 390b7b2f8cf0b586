/// A sweep's runs as a Slurm job array. The nodes must see the sweep's folder, this program and the VMs at the same
/// paths as the submitting host does.
#pragma once

#include "lab/sweep/sweep.h"

namespace lab {

/// An earlier submission, if that is still in the queue.
std::optional<std::string> queued_job(const Sweep& sweep);

/// Submits the pending runs, unless an earlier submission is still in the queue, and waits until the job has left it.
void run_on_slurm(const Sweep& sweep, const Words& sbatch_options);

/// What one task of the array does.
void run_slurm_task(const fs::path& folder, std::size_t task);

}  // namespace lab
