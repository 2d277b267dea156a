//! Expands `#[service]` into an implementation of the `Service` trait and the component's exports.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Error, FnArg, ImplItem, ItemImpl, Result, Visibility};

use crate::hooks::Hooks;
use crate::identity::Identity;
use crate::method::Method;
use crate::syntax::refuse;

pub fn expand(options: TokenStream, item: TokenStream) -> TokenStream {
    let mut block = match syn::parse2::<syn::Item>(item.clone()) {
        Ok(syn::Item::Impl(block)) => block,
        Ok(_) => {
            let advice = "put `#[service]` on the `impl` block that holds the methods";
            return quote!(::core::compile_error!(#advice); #item);
        }
        Err(error) => return error.into_compile_error(),
    };
    // The block is kept after a mistake too, so that the author sees one error and not its echoes.
    let derived = derive(options, &block).unwrap_or_else(Error::into_compile_error);
    strip_our_attributes(&mut block);
    quote! {
        #[allow(clippy::wrong_self_convention)]
        #block
        #derived
    }
}

fn derive(options: TokenStream, block: &ItemImpl) -> Result<TokenStream> {
    if let Some((_, name, _)) = &block.trait_ {
        return refuse(name, "put `#[service]` on the struct's own `impl` block, not a trait's");
    }
    if !block.generics.params.is_empty() {
        return refuse(&block.generics, "a service cannot be generic");
    }
    let (hooks, methods) = read_functions(block)?;
    let identity = Identity::parse(options)?.expand(block, &hooks)?;
    let (listed, fallback) = dynamic_calls(&hooks)?;

    let service = &block.self_ty;
    let overrides = &hooks.overrides;
    let structs = methods.iter().map(|method| &method.arguments_struct);
    let descriptions = methods.iter().map(|method| &method.description);
    let dispatch = methods.iter().map(|method| &method.dispatch);
    let header = quote_spanned!(service.span()=> impl ::paddock_sdk::Service for #service);
    Ok(quote! {
        const _: () = {
            #[allow(unused_imports)]
            use ::paddock_sdk::__private::{AnyData as _, NeverFails as _};

            #(#structs)*

            #[allow(clippy::vec_init_then_push, clippy::unit_arg, clippy::useless_conversion)]
            #header {
                #identity
                #(#overrides)*

                fn methods(
                    &mut self,
                ) -> ::paddock_sdk::Result<::std::vec::Vec<::paddock_sdk::Method>> {
                    #[allow(unused_mut)]
                    let mut methods = ::std::vec::Vec::new();
                    #(#descriptions)*
                    #listed
                }

                fn invoke(
                    &mut self,
                    method: &str,
                    arguments: &str,
                ) -> ::paddock_sdk::Result<::paddock_sdk::Output> {
                    match method {
                        #(#dispatch)*
                        _ => #fallback,
                    }
                }
            }

            ::paddock_sdk::__export_service!(#service);
        };
    })
}

fn read_functions(block: &ItemImpl) -> Result<(Hooks, Vec<Method>)> {
    let mut hooks = Hooks::default();
    let mut methods: Vec<Method> = Vec::new();
    for item in &block.items {
        let ImplItem::Fn(function) = item else { continue };
        if !hooks.read(&function.sig)? && matches!(function.vis, Visibility::Public(_)) {
            let method = Method::parse(function)?;
            if methods.iter().any(|other| other.name == method.name) {
                let problem = format!("another method is already named `{}`", method.name);
                return refuse(&function.sig.ident, &problem);
            }
            methods.push(method);
        } else if let Some(stray) = function.attrs.iter().find(|a| a.path().is_ident("method")) {
            return refuse(stray, "`#[method]` belongs on a `pub fn` that is not a hook");
        }
    }
    hooks.check_pairs()?;
    Ok((hooks, methods))
}

/// The last expression of `methods`, and the one that `invoke` runs for an undeclared name.
fn dynamic_calls(hooks: &Hooks) -> Result<(TokenStream, TokenStream)> {
    match (&hooks.dynamic_methods, &hooks.invoke_dynamic) {
        (Some(list), Some(invoke)) => {
            Ok((quote!(Self::#list(self, methods)), quote!(Self::#invoke(self, method, arguments))))
        }
        (None, None) => Ok((
            quote!(::core::result::Result::Ok(methods)),
            quote!(::core::result::Result::Err(::paddock_sdk::Error::no_such_method(method))),
        )),
        (Some(alone), None) | (None, Some(alone)) => {
            refuse(alone, "`dynamic_methods` and `invoke_dynamic` go together: add the other")
        }
    }
}

/// Removes what only this macro understands, such as doc comments on parameters.
fn strip_our_attributes(block: &mut ItemImpl) {
    for item in &mut block.items {
        let ImplItem::Fn(function) = item else { continue };
        function.attrs.retain(|attribute| !attribute.path().is_ident("method"));
        for input in &mut function.sig.inputs {
            let FnArg::Typed(parameter) = input else { continue };
            parameter.attrs.retain(|attribute| {
                !["doc", "serde", "schemars"].iter().any(|ours| attribute.path().is_ident(ours))
            });
        }
    }
}
