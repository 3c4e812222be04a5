//! Deliveries and events over time.
