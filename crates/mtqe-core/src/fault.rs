//! The classes of error that a caller treats differently.

/// What an error comes from, which says who can mend it and whether to try again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fault {
    /// The caller's text, files or settings. The same call will fail again.
    Input,
    /// A download or a server. The same call may succeed later.
    Network,
    /// The machine: a full disk, or a file or folder that may not be written.
    Storage,
    /// The caller's [`Progress`](crate::Progress) stopped the work.
    Cancelled,
    /// A bug in mtqe.
    Bug,
}
