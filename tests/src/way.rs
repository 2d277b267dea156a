//! The two imports through which a guest makes an HTTP request.

use serde_json::{Value, json};

use crate::{Client, Reply};

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    /// `wasi:http`
    Streamed,
    /// `paddock:service/http`
    Whole,
}

impl Way {
    /// The arguments of the probe's `ToFetch`, for this way.
    pub fn arguments(self, mut request: Value) -> Value {
        request["whole"] = json!(self == Self::Whole);
        request
    }

    /// Has the probe that is bound as `A` make the request.
    #[track_caller]
    pub fn send(self, client: &mut Client, request: Value) -> Reply {
        client.call("ProbeService_A_ToFetch", self.arguments(request))
    }
}

/// Makes two tests of each of these functions of a [`Way`].
#[macro_export]
macro_rules! both_ways {
    ($($test:ident),+ $(,)?) => {
        mod streamed {
            $(#[test] fn $test() { super::$test($crate::Way::Streamed) })+
        }
        mod whole {
            $(#[test] fn $test() { super::$test($crate::Way::Whole) })+
        }
    };
}
