//! Small readers and writers of syntax that the other modules share.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::meta::ParseNestedMeta;
use syn::{Attribute, Error, Expr, ExprLit, Lit, LitBool, LitStr, Meta, Result, Signature, Token};

/// Derives `Deserialize` and `JsonSchema` in a crate that depends only on the SDK.
pub fn input_derives() -> TokenStream {
    quote! {
        #[derive(::paddock_sdk::serde::Deserialize, ::paddock_sdk::schemars::JsonSchema)]
        #[serde(crate = "::paddock_sdk::serde")]
        #[schemars(crate = "::paddock_sdk::schemars")]
    }
}

/// An expression for the text of the doc comments, if there are any.
pub fn documentation(attributes: &[Attribute]) -> Option<TokenStream> {
    let lines: Vec<_> = attributes.iter().filter_map(documentation_line).collect();
    (!lines.is_empty()).then(|| quote!(::core::concat!(#(#lines, "\n"),*).trim()))
}

fn documentation_line(attribute: &Attribute) -> Option<TokenStream> {
    let Meta::NameValue(pair) = &attribute.meta else { return None };
    pair.path.is_ident("doc").then(|| match &pair.value {
        Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) => {
            let line = line.value();
            line.strip_prefix(' ').unwrap_or(&line).to_token_stream()
        }
        included => included.to_token_stream(),
    })
}

/// The name of the option being read, or nothing if it is a longer path.
pub fn key(option: &ParseNestedMeta) -> String {
    option.path.get_ident().map(ToString::to_string).unwrap_or_default()
}

/// Reads `option`, `option = true` or `option = false`.
pub fn flag(option: &ParseNestedMeta) -> Result<bool> {
    if option.input.peek(Token![=]) {
        Ok(option.value()?.parse::<LitBool>()?.value)
    } else {
        Ok(true)
    }
}

/// Reads `option = "text"`.
pub fn text(option: &ParseNestedMeta) -> Result<LitStr> {
    option.value()?.parse()
}

/// An expression of type `Option<String>`.
pub fn optional_string(text: Option<impl ToTokens>) -> TokenStream {
    match text {
        Some(text) => quote!(::core::option::Option::Some(::std::string::String::from(#text))),
        None => quote!(::core::option::Option::None),
    }
}

pub fn refuse<T>(place: impl ToTokens, message: &str) -> Result<T> {
    Err(Error::new_spanned(place, message))
}

/// Refuses a function that the host could not call on a living service.
pub fn check_callable(signature: &Signature) -> Result<()> {
    if let Some(keyword) = signature.asyncness {
        return refuse(keyword, "remove `async`: a service runs one call at a time, and may block");
    }
    if !signature.generics.params.is_empty() {
        return refuse(&signature.generics, "a method cannot be generic: use concrete types");
    }
    match signature.receiver() {
        Some(receiver) if matches!(*receiver.ty, syn::Type::Reference(_)) => Ok(()),
        Some(receiver) => refuse(receiver, "the service outlives the call: take `&mut self`"),
        None => refuse(
            &signature.ident,
            "a method takes `&self` or `&mut self`; make a helper private, or move it to another \
             `impl` block",
        ),
    }
}
