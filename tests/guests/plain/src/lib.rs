//! A plain component: typed functions at the top and in interfaces, with no SDK.
#![cfg(target_family = "wasm")]

use std::sync::atomic::{AtomicU32, Ordering};

use exports::test::plain::{files, shapes};

wit_bindgen::generate!();

struct Plain;

export!(Plain);

impl Guest for Plain {
    fn count_up(step_size: Option<u32>) -> u32 {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let step = step_size.unwrap_or(1);
        COUNT.fetch_add(step, Ordering::Relaxed) + step
    }

    fn divide(dividend: i32, divisor: i32) -> Result<i32, String> {
        dividend.checked_div(divisor).ok_or("that has no answer".into())
    }

    fn read_text(path: String) -> Result<String, u32> {
        std::fs::read_to_string(path).map_err(|it| it.raw_os_error().unwrap_or(0).unsigned_abs())
    }

    fn crash() {
        panic!("as asked");
    }
}

impl shapes::Guest for Plain {
    fn mirror(value: shapes::Everything) -> shapes::Everything {
        value
    }

    fn name() -> String {
        "shapes".into()
    }
}

impl files::Guest for Plain {
    type Cursor = Self;

    fn name() -> String {
        "files".into()
    }
}

impl files::GuestCursor for Plain {
    fn new() -> Self {
        Self
    }
}
