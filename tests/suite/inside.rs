//! Handles, true numbers and charts in the window.
