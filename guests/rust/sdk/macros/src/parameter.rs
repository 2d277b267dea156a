//! Turns a method's parameter into a field of the struct that its arguments are parsed into.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{GenericArgument, Pat, PatType, PathArguments, Result, Type, TypeReference};

use crate::syntax::refuse;

pub struct Parameter {
    /// The field's declaration.
    pub field: TokenStream,
    /// The expression that passes the field of `arguments` to the method.
    pub argument: TokenStream,
    /// Whether the field borrows from the JSON, for the lifetime `'json`.
    pub borrows: bool,
}

impl Parameter {
    pub fn parse(parameter: &PatType) -> Result<Self> {
        let Pat::Ident(pattern) = &*parameter.pat else {
            return refuse(
                &parameter.pat,
                "give the parameter a plain name: callers pass it by name",
            );
        };
        let name = &pattern.ident;
        let attributes = &parameter.attrs;
        let value = quote!(arguments.#name);

        let mut borrows = false;
        let (stored, argument) = match (&*parameter.ty, optional_reference(&parameter.ty)) {
            (Type::ImplTrait(ty), _) => return refuse(ty, "a schema needs a concrete type"),
            (Type::Reference(reference), _) if is_str(reference) => {
                borrows = true;
                (quote!(::std::borrow::Cow<'json, str>), quote!(&#value))
            }
            (Type::Reference(reference), _) => (owned(reference)?, quote!(&#value)),
            (_, Some(reference)) => {
                let owned = owned(reference)?;
                let borrowed = quote!(#value.as_ref().map(::std::borrow::Borrow::borrow));
                (quote!(::core::option::Option<#owned>), borrowed)
            }
            (ty, None) => (quote!(#ty), value),
        };
        let borrow = borrows.then(|| quote!(#[serde(borrow)]));
        Ok(Self { field: quote!(#(#attributes)* #borrow #name: #stored), argument, borrows })
    }
}

fn is_str(reference: &TypeReference) -> bool {
    reference.mutability.is_none()
        && matches!(&*reference.elem, Type::Path(target) if target.path.is_ident("str"))
}

fn owned(reference: &TypeReference) -> Result<TokenStream> {
    if reference.mutability.is_some() {
        return refuse(reference, "the caller cannot see changes: take it by value or by `&`");
    }
    let target = &reference.elem;
    Ok(quote_spanned!(target.span()=> <#target as ::std::borrow::ToOwned>::Owned))
}

/// The `&T` in `Option<&T>`.
fn optional_reference(ty: &Type) -> Option<&TypeReference> {
    let Type::Path(ty) = ty else { return None };
    let last = ty.path.segments.last().filter(|last| last.ident == "Option")?;
    let PathArguments::AngleBracketed(generics) = &last.arguments else { return None };
    match generics.args.first()? {
        GenericArgument::Type(Type::Reference(reference)) => Some(reference),
        _ => None,
    }
}
