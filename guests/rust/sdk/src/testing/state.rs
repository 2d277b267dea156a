//! Keeps each fake's state for the current thread, by its type.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::HashMap;

thread_local! {
    static STATES: RefCell<HashMap<TypeId, Box<dyn Any>>> = RefCell::default();
}

/// Lends the state. A test's own closure must run outside `access`, since it may call the host.
pub fn with<S: Default + 'static, T>(access: impl FnOnce(&mut S) -> T) -> T {
    STATES.with_borrow_mut(|states| {
        let state = states.entry(TypeId::of::<S>()).or_insert_with(|| Box::new(S::default()));
        access(state.downcast_mut().expect("a state is kept under its own type"))
    })
}

pub fn clear() {
    STATES.take();
}
