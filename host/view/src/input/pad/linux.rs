//! Finds gamepads and reads them, on threads of their own, since opening or reading a device can block.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;
use std::sync::{Mutex, Weak};
use std::time::Duration;
use std::{fs, thread};

use evdev::{Device, KeyCode};

use super::{EV_ABS, Pad, PadAxis, Plugged, lock};

const SCAN_INTERVAL: Duration = Duration::from_secs(1);

pub(super) fn watch(shared: Weak<Mutex<Plugged>>) {
    let scan = move || {
        let mut refusals = BTreeMap::<String, u32>::new();
        while let Some(plugged) = shared.upgrade() {
            let nodes = pad_nodes();
            refusals.retain(|node, _| nodes.contains(node));
            for node in nodes.into_iter().filter(|node| !lock(&plugged).pads.contains_key(node)) {
                let path = Path::new("/dev/input").join(&node);
                match Device::open(&path) {
                    Ok(device) => adopt(node, device, &plugged, shared.clone()),
                    Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                        let count = refusals.entry(node).or_default();
                        *count = count.saturating_add(1);
                        // The system grants a new device to the player a moment after it appears.
                        if *count == 2 {
                            let help = "add your user to the group `input`";
                            let note = format!("no permission to read the gamepad {}; {help}", path.display());
                            lock(&plugged).notes.push(note);
                        }
                    }
                    Err(_) => {}
                }
            }
            drop(plugged);
            thread::sleep(SCAN_INTERVAL);
        }
    };
    // Without the thread there are no pads, and all else works.
    let _ = thread::Builder::new().name("gamepads".into()).spawn(scan);
}

/// The devices that have a gamepad's first button. Anyone may read this list, so no keyboard is ever opened.
fn pad_nodes() -> Vec<String> {
    let is_pad = |entry: &fs::DirEntry| {
        let (bit, width) = (u32::from(KeyCode::BTN_SOUTH.code()), std::ffi::c_ulong::BITS);
        let keys = fs::read_to_string(entry.path().join("device/capabilities/key")).unwrap_or_default();
        let word = keys.split_whitespace().rev().nth((bit / width) as usize);
        word.and_then(|word| u64::from_str_radix(word, 16).ok()).is_some_and(|word| (word >> (bit % width)) & 1 == 1)
    };
    let entries = fs::read_dir("/sys/class/input").into_iter().flatten().flatten();
    let events = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with("event"));
    events.filter(is_pad).filter_map(|entry| entry.file_name().into_string().ok()).collect()
}

/// Reads a device until it is unplugged or the window is gone.
fn adopt(node: String, mut device: Device, plugged: &Mutex<Plugged>, shared: Weak<Mutex<Plugged>>) {
    let name = device.name().unwrap_or("unnamed").to_owned();
    let infos: Vec<_> = device.get_absinfo().into_iter().flatten().collect();
    let axes = infos.iter().map(|(code, info)| PadAxis { code: code.0, min: info.minimum(), max: info.maximum() });
    let mut pad = Pad::new(device.input_id().vendor(), &axes.collect::<Vec<_>>());
    // A pad that has not reported yet reads zero, which on some is a corner.
    infos.iter().filter(|(_, info)| info.value() != 0).for_each(|(code, info)| pad.event(EV_ABS, code.0, info.value()));
    lock(plugged).pads.insert(node.clone(), pad);
    lock(plugged).notes.push(format!("gamepad connected: {name}"));
    let read = move || {
        loop {
            let events = device.fetch_events().map(Iterator::collect::<Vec<_>>);
            let Some(plugged) = shared.upgrade() else { return };
            let mut plugged = lock(&plugged);
            match (events, plugged.pads.get_mut(&node)) {
                (Ok(events), Some(pad)) => {
                    events.iter().for_each(|event| pad.event(event.event_type().0, event.code(), event.value()));
                }
                (Err(error), _) if error.kind() == ErrorKind::Interrupted => {}
                _ => {
                    plugged.pads.remove(&node);
                    return plugged.notes.push(format!("gamepad disconnected: {name}"));
                }
            }
        }
    };
    let _ = thread::Builder::new().name("gamepad".into()).spawn(read);
}
