//! The attributes that `paddock-sdk` re-exports and documents.

mod hooks;
mod identity;
mod method;
mod parameter;
mod service;
mod syntax;

use proc_macro::TokenStream;
use quote::quote;
use syn::parse_macro_input;

#[proc_macro_attribute]
pub fn service(options: TokenStream, item: TokenStream) -> TokenStream {
    service::expand(options.into(), item.into()).into()
}

#[proc_macro_attribute]
pub fn data(options: TokenStream, item: TokenStream) -> TokenStream {
    parse_macro_input!(options as syn::parse::Nothing);
    let item = parse_macro_input!(item as syn::DeriveInput);
    let derives = syntax::input_derives();
    quote! {
        #[derive(::paddock_sdk::serde::Serialize)]
        #derives
        #item
    }
    .into()
}
