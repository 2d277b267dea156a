//! One behaviour suite, for the same service in each language.

use crate::prelude::*;

const SCRIPTS: &str = "naïve, Ελλάδα, русский, עברית, हिन्दी, 日本語, 🐎‍➡️ \"\\\n\t\u{1}\u{2028}";

/// Makes a test of each of these functions in each language.
macro_rules! suite {
    ($($test:ident),+ $(,)?) => {
        suite!(@in rust $($test)+);
        suite!(@in python $($test)+);
        suite!(@in typescript $($test)+);
        suite!(@in c $($test)+);
    };
    (@in $language:ident $($test:ident)+) => {
        mod $language {
            $(#[test] fn $test() { super::$test(super::Sampler(stringify!($language))) })+
        }
    };
}

// After the macro, which they use.
mod calls;
mod conversation;
mod grants;
mod lasting;

#[derive(Clone, Copy)]
struct Sampler(&'static str);

impl Sampler {
    fn binding(self, name: &str, more: &str) -> String {
        binding(name, paths::sampler(self.0).to_str().unwrap(), more)
    }

    /// Bound as `S`.
    fn project(self, more: &str) -> Project {
        Project::new(&self.binding("S", more)).with_folder("data")
    }
}

#[track_caller]
fn call(client: &mut Client, method: &str, arguments: Value) -> Reply {
    client.call(&format!("SamplerService_S_{method}"), arguments)
}

#[track_caller]
fn count(client: &mut Client, arguments: Value) -> Value {
    call(client, "ToCount", arguments).data()["result"].take()
}
