//! Chooses, from a method's return type, how its value is sent.
//!
//! A `String` is `Serialize` too, so one trait cannot tell it from data. But Rust prefers an
//! inherent function to a trait's: the special types have inherent ones on [`Returns`], and the
//! traits here catch the rest. Unlike matching on syntax, this sees through type aliases.

use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::Serialize;

use crate::json::output_schema;
use crate::{Content, Error, Output, Result};

pub struct Returns<T>(PhantomData<T>);

pub fn returns<T>() -> Returns<T> {
    Returns(PhantomData)
}

impl<T, E> Returns<Result<T, E>> {
    pub fn success(self) -> Returns<T> {
        returns()
    }

    pub fn settle(self, returned: Result<T, E>) -> Result<T>
    where
        E: Into<Error>,
    {
        returned.map_err(Into::into)
    }
}

pub trait NeverFails<T>: Sized {
    fn success(self) -> Returns<T> {
        returns()
    }

    fn settle(self, returned: T) -> Result<T> {
        Ok(returned)
    }
}

impl<T> NeverFails<T> for Returns<T> {}

pub struct Encoder<T> {
    schema: fn() -> Option<String>,
    encode: fn(T) -> Result<Output>,
}

impl<T> Encoder<T> {
    pub fn schema(self) -> Option<String> {
        (self.schema)()
    }

    pub fn encode(self, value: T) -> Result<Output> {
        (self.encode)(value)
    }
}

macro_rules! sent_as_content {
    ($($ty:ty => $encode:expr,)*) => {$(
        #[allow(clippy::extra_unused_lifetimes)]
        impl<'a> Returns<$ty> {
            pub fn encoder(self) -> Encoder<$ty> {
                Encoder { schema: || None, encode: |value| Ok($encode(value)) }
            }
        }
    )*};
}

sent_as_content! {
    () => |()| Output::default(),
    String => Output::text,
    &'a str => Output::text,
    Content => Output::from,
    Vec<Content> => Output::from,
    Output => Output::from,
}

#[diagnostic::on_unimplemented(
    message = "a method cannot return `{Self}`",
    note = "put `#[paddock_sdk::data]` on the type, or return `String`, `()`, `Content` or `Output`"
)]
pub trait Data: Serialize + JsonSchema {}

#[diagnostic::do_not_recommend]
impl<T: Serialize + JsonSchema> Data for T {}

pub trait AnyData<T>: Sized {
    fn encoder(self) -> Encoder<T>
    where
        T: Data,
    {
        Encoder { schema: || Some(output_schema::<T>()), encode: |value| Output::data(&value) }
    }
}

impl<T> AnyData<T> for Returns<T> {}

#[diagnostic::on_unimplemented(message = "`initialize` returns nothing or `Result<()>`")]
pub trait Initialized {
    fn into_result(self) -> Result<()>;
}

impl Initialized for () {
    fn into_result(self) -> Result<()> {
        Ok(())
    }
}

impl<E: Into<Error>> Initialized for Result<(), E> {
    fn into_result(self) -> Result<()> {
        self.map_err(Into::into)
    }
}
