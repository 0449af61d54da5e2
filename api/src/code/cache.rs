//! Compiled scripts, which all VMs share: a reload changes few files, and each worker runs the same modules.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread;

use rustc_hash::FxHashMap;
use tidelock_vfs::Vfs;

use super::outline::{Compiled, SyntaxError, compile_anew};
use crate::vm::Deferred;

/// How much text the cache may hold.
const MOST_BYTES: usize = 32 << 20;

/// Fewer files than this are not worth a thread.
const LEAST_AHEAD: usize = 8;

/// The stack of a thread that compiles or runs scripts: as much as a main thread has, so that they can nest as deeply.
pub const STACK_BYTES: usize = 8 << 20;

#[derive(Default)]
struct Cache {
    scripts: FxHashMap<(Arc<str>, bool), Arc<Compiled>>,
    bytes: usize,
}

fn cache() -> MutexGuard<'static, Cache> {
    static CACHE: LazyLock<Mutex<Cache>> = LazyLock::new(Mutex::default);
    CACHE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Compiles a file, or a string that a script loads.
pub fn compile(text: &Arc<str>, is_file: bool) -> Result<Arc<Compiled>, SyntaxError> {
    let key = (text.clone(), is_file);
    if let Some(compiled) = cache().scripts.get(&key) {
        return Ok(compiled.clone());
    }
    let compiled = Arc::new(compile_anew(text, is_file)?);
    let mut cache = cache();
    if cache.bytes > MOST_BYTES {
        *cache = Cache::default();
    }
    cache.bytes += text.len() + 1024;
    cache.scripts.insert(key, compiled.clone());
    Ok(compiled)
}

/// Runs `work` while another thread, if there is one to spare, compiles the files that it is about to need.
pub fn compiling_ahead<T>(vfs: &Vfs, paths: &[&str], work: impl FnOnce() -> T) -> T {
    let is_over = AtomicBool::new(false);
    thread::scope(|scope| {
        if paths.len() >= LEAST_AHEAD && rayon::current_num_threads() > 1 {
            // Whatever fails here fails again for `work`, which reports it.
            _ = thread::Builder::new().name("compiler".into()).stack_size(STACK_BYTES).spawn_scoped(scope, || {
                for path in paths[1..].iter().take_while(|_| !is_over.load(Ordering::Relaxed)) {
                    _ = vfs.read_text(path).map(|text| compile(&text.into(), true));
                }
            });
        }
        let _stop = Deferred(|| is_over.store(true, Ordering::Relaxed));
        work()
    })
}
