//! Bundles and workflows for the platforms that courses use.
