//! The memory budget of a long job.

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, RefreshKind, System, get_current_pid};

/// The budget in bytes where the user gives none: a quarter of what the machine or its container has, up to 2 GiB.
/// More than that saves little time.
///
/// ```
/// assert!(tsugi_api::default_memory() <= 2 << 30);
/// ```
pub fn default_memory() -> usize {
    let memory = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
    let total = System::new_with_specifics(memory).map_or(0, |mut system| {
        // A scheduler's limit is on the group of the process, and a container's on the root group.
        let own = get_current_pid().ok().and_then(|id| {
            system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, ProcessRefreshKind::nothing());
            system.process(id)?.cgroup_limits()
        });
        let limits = own.into_iter().chain(system.cgroup_limits());
        limits.map(|limits| limits.total_memory).fold(system.total_memory(), u64::min)
    });
    (total / 4).clamp(64 << 20, 2 << 30) as usize
}
