//! The host's own layer of the interface, drawn over all that scripts ask for.

/// Notices, status and console.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overlay {
    /// Oldest first; where they do not all fit, the newest are shown.
    pub notices: Vec<Notice>,
    /// A word on the host's state, such as "Paused".
    pub status: Option<String>,
    /// The console, while it is open.
    pub console: Option<ConsoleView>,
}

/// A message from the host.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Notice {
    /// What it says.
    pub text: String,
    /// Whether it is shown as an error: a box of fixed-width lines.
    pub error: bool,
}

/// What the drop-down console shows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ConsoleView {
    /// Its output, oldest first.
    pub lines: Vec<String>,
    /// What is being typed.
    pub input: String,
}
