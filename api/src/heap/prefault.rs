//! Fresh pages for a large capture, got on another thread.
//!
//! The system clears each page as it is first written, which takes as long as the capture itself. The game stands still
//! meanwhile, so a second core has nothing better to do.
#![allow(unsafe_code)]

use std::ops::Range;
use std::sync::mpsc::{self, Sender};
use std::thread;

/// The size of a huge page, and how much is asked for at a time.
const STEP: usize = 2 << 20;
/// How far ahead of a list's end its pages are ready.
const LEAD: usize = 4 * STEP;
/// A smaller heap is captured in less time than this could save.
const LEAST_HEAP_BYTES: usize = 16 << 20;

/// Keeps the room at the end of one growing list ready. It changes nothing but speed.
pub struct Prefault {
    worker: Option<Sender<Range<usize>>>,
    /// How many bytes of the list have been asked for.
    asked: usize,
}

impl Prefault {
    /// For `N` lists that a heap of this size is about to fill. The thread ends when all are dropped.
    pub fn for_heap<const N: usize>(bytes: usize) -> [Self; N] {
        let spawn = || {
            let (sender, ranges) = mpsc::channel();
            thread::Builder::new().name("pages".into()).spawn(|| ranges.into_iter().for_each(populate)).ok()?;
            Some(sender)
        };
        let worker = (bytes >= LEAST_HEAP_BYTES && rayon::current_num_threads() > 1).then(spawn).flatten();
        std::array::from_fn(|_| Self { worker: worker.clone(), asked: 0 })
    }

    #[inline]
    pub fn follow<T>(&mut self, list: &Vec<T>) {
        let Some(worker) = &self.worker else { return };
        while self.asked < (size_of_val(&list[..]) + LEAD).min(list.capacity() * size_of::<T>()) {
            let start = (list.as_ptr() as usize + self.asked).next_multiple_of(STEP);
            self.asked += STEP;
            if start + STEP <= list.as_ptr() as usize + list.capacity() * size_of::<T>() {
                _ = worker.send(start..start + STEP);
            }
        }
    }
}

#[cfg(target_os = "linux")]
fn populate(pages: Range<usize>) {
    // SAFETY: this advice neither reads nor changes any byte, so it is harmless while the list is written, or after it has
    // been freed. Where it is unknown or nothing is mapped, it fails.
    unsafe { libc::madvise(pages.start as *mut libc::c_void, pages.len(), libc::MADV_POPULATE_WRITE) };
}

#[cfg(not(target_os = "linux"))]
fn populate(_: Range<usize>) {}
