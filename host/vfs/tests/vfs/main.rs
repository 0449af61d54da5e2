//! The crate's behaviour, through real folders and zips.

mod data;
mod encodings;
mod fixture;
mod levels;
mod limits;
mod load_order;
mod manifests;
mod mod_lists;
mod packaging;
mod paths;
mod sectors;
mod watching;
