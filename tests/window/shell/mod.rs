//! The whole app, as a user meets it.

mod columns;
mod commands;
mod delete;
mod detail;
mod list;
mod mac;
mod main_job;
mod setup;
mod shop;
mod snapshots;
mod trouble;
mod views;
