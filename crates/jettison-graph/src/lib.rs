//! The RVSDG that Jettison optimizes.
