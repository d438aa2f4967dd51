//! The memory budget of a long job.

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

/// The budget in bytes where the user gives none: a quarter of what the machine or its container has, up to 2 GiB.
/// More than that saves little time.
///
/// ```
/// assert!(tsugi_api::default_memory() <= 2 << 30);
/// ```
pub fn default_memory() -> usize {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()));
    let total = system.map_or(0, |system| system.cgroup_limits().map_or(system.total_memory(), |c| c.total_memory));
    (total / 4).clamp(64 << 20, 2 << 30) as usize
}
