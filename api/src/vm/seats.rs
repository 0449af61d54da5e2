//! Very many tables that the host keeps alive, by number. Each costs one Lua value, where a [`Table`] costs nearly
//! three, and the collector takes them a page at a time.

use std::cell::RefCell;

use super::ffi::{self, Gc, Raw};
use super::{Table, Vm};

const PAGE: usize = 1024;

/// Tables by number.
pub struct Seats {
    vm: Vm,
    /// Lists that no script can reach, each with its values, which so never move.
    pages: RefCell<Vec<(*const Raw, Table)>>,
}

impl Seats {
    pub fn new(vm: &Vm) -> Self {
        Self { vm: vm.clone(), pages: RefCell::default() }
    }

    /// A table, which is alive until its seat is next set.
    #[inline]
    pub(super) fn raw(&self, seat: usize) -> Option<Gc> {
        // SAFETY: nothing changes the pages during this statement, and each has `PAGE` values.
        let value = unsafe { *(&*self.pages.as_ptr()).get(seat / PAGE)?.0.add(seat % PAGE) };
        (value.tag == ffi::TABLE).then_some(value.bits as Gc)
    }

    #[inline]
    pub fn get(&self, seat: usize) -> Option<Table> {
        // SAFETY: its page keeps it alive.
        self.raw(seat).map(|table| Table(unsafe { self.vm.hold(table, ffi::TABLE) }))
    }

    pub fn set(&self, seat: usize, table: Option<&Table>) {
        while self.pages.borrow().len() <= seat / PAGE {
            let page = self.vm.table_with_room(PAGE, 0);
            // SAFETY: the page is rooted.
            let values = unsafe { (*page.0.at.cast::<ffi::TableView>()).list };
            self.pages.borrow_mut().push((values, page));
        }
        let value =
            table.map_or(Raw::object(std::ptr::null_mut(), ffi::NIL), |table| Raw::object(table.0.at, ffi::TABLE));
        // SAFETY: the page and the table are rooted, and the place is in the page's list.
        unsafe { ffi::tl_root(self.vm.state(), self.pages.borrow()[seat / PAGE].1.0.at, (seat % PAGE) as i32, &value) }
    }

    /// Starts to fetch into the cache one table, and the entries of another, which should be there by now.
    #[inline]
    pub fn prefetch(&self, table: usize, entries_of: usize) {
        let (Some(table), Some(other)) = (self.raw(table), self.raw(entries_of)) else { return };
        // SAFETY: its page keeps it alive.
        let entries = unsafe { (*other.cast::<ffi::TableView>()).nodes }.cast::<i8>();
        let table = table.cast_const().cast::<i8>();
        for (start, offset) in [(table, 0), (table, 40), (entries, 0), (entries, 64), (entries, 127)] {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: a prefetch never faults, and every x86-64 has the instruction.
            unsafe {
                std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(start.wrapping_add(offset));
            }
            let _ = (start, offset);
        }
    }
}
