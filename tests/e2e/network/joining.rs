//! A client: joining, downloading, and what it is shown.
