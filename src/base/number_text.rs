//! Numbers as people and programs type them.
