//! A Moodle assignment, through the site's web services: the class comes down, and its marks go back.

mod api;
mod manifest;
mod outbox;
mod pull;
mod push;
mod push_action;
mod sent;
mod site;

pub use manifest::{MANIFEST, Manifest, check_same_source};
pub use outbox::Outbox;
pub use pull::pull;
pub use push::PushPlan;
pub use site::{MoodleClient, Site};
